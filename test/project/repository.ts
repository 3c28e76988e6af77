import { migrate } from '../rules/migrate.js';

export const V1 = '@modelcontextprotocol/sdk';
export const SERVER = `import { McpServer } from '${V1}/server/mcp.js';

export const server = new McpServer({ name: 'shop', version: '1.0.0' });
`;
/** Its schema keeps zod 3, so a run adds zod3-adapter.js. */
export const ON_ZOD_3 = `import { z } from 'zod';
${SERVER}server.tool('book', { at: z.coerce.date() }, async () => ({ content: [] }));
`;

export function manifest(fields = {}, dependencies = {}) {
  const all = { [V1]: '^1.32.3', zod: '^4.2.0', ...dependencies };
  return `${JSON.stringify({ type: 'module', dependencies: all, ...fields }, null, 2)}\n`;
}

/** Migrates a small server together with `files`. */
export function repository(files, options = {}) {
  const { plan, after } = migrate({ 'package.json': manifest(), 'index.js': SERVER, ...files }, options);
  const withStatus = (wanted) => plan.findings.filter(({ status }) => status === wanted);
  return { plan, after, todo: withStatus('todo'), notices: withStatus('notice') };
}
