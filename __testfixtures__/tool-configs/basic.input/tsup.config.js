export default {
  entry: ['src/main.ts'],
  external: ['@modelcontextprotocol/sdk', 'zod'],
};
