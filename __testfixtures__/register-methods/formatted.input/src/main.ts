import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

export function install(server: McpServer) {
  server.tool("price", "Prices an item", { sku: z.string() }, async ({ sku }) => {
    return { content: [{ type: "text", text: sku }] };
  });
}
