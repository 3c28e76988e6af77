import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

export function install(server: McpServer) {
  server.registerTool(
    "price",
    {
      description: "Prices an item",
      inputSchema: z.object({ sku: z.string() }),
    },
    async ({ sku }) => {
      return { content: [{ type: "text", text: sku }] };
    },
  );
}
