export default {
  entry: ['src/main.ts'],
  external: ['@modelcontextprotocol/core', '@modelcontextprotocol/server', 'zod'],
};
