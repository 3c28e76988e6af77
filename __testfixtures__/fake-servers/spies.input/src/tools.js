export function install(server) {
  server.tool('open', 'Opens the shop', async () => ({ content: [] }));
}
