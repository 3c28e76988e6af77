export function install(server) {
  server.registerTool('open', { description: 'Opens the shop' }, async () => ({ content: [] }));
}
