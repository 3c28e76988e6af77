import type { RegisteredPrompt, RegisteredTool } from '@modelcontextprotocol/server';

export function lock(tool: RegisteredTool, prompt: RegisteredPrompt) {
  tool.update({ callback: async () => ({ isError: true, content: [] }) });
  prompt.update({ callback: async () => ({ messages: [] }) });
}
