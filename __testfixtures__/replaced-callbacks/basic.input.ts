import type { RegisteredPrompt, RegisteredTool } from '@modelcontextprotocol/sdk/server/mcp.js';

export function lock(tool: RegisteredTool, prompt: RegisteredPrompt) {
  tool.handler = async () => ({ isError: true, content: [] });
  prompt.callback = async () => ({ messages: [] });
}
