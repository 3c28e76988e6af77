export const load = (name) => import(`@modelcontextprotocol/sdk/server/${name}.js`);
