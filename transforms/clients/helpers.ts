// The functions that keep a client doing what v1 did for it.
import { HelperModule, type HelperWriter, type SharedHelper } from '../../src/rule/shared-helpers.js';
import { LISTS } from '../../src/sdk/protocol.js';

const module = new HelperModule('mcp-client-helpers', /\.list(Tools|Prompts|Resource)|ClientTransport\(/);
/** Always a module of its own, because it holds state. */
const callbacks = new HelperModule('oauth-issuers');

function listHead(name: string, list: string, about: string, { doc, typed, type }: HelperWriter): string {
  const client = type('Client', 'client');
  const parameters = `Parameters<${client}['${list}']>`;
  return `${doc(about, `@param {${client}} client`, `@param {${parameters}} args`)}
async function ${name}(client${typed(`: ${client}`)}, ...args${typed(`: ${parameters}`)}) {`;
}

/** By the name of the list method. */
export const ASK_FOR_LIST = new Map(
  Object.entries(LISTS).map(([list, method]): [string, SharedHelper] => [
    list,
    {
      name: `askFor${list.slice('list'.length)}`,
      module,
      code(name, writer) {
        const about = `Also asks a server that has not declared the capability, for which ${list}() gives an empty list.`;
        return `${listHead(name, list, about, writer)}
  if (!client.transport || client.getServerCapabilities()?.${method.split('/')[0]}) return await client.${list}(...args);
  return await client.request({ method: '${method}', params: args[0] }, args[1]);
}`;
      },
    },
  ]),
);

export const LIST_TOOLS_PAGE: SharedHelper = {
  name: 'listToolsPage',
  module,
  code: (name, writer) => `${listHead(name, 'listTools', 'One page of tools, where listTools() fetches all.', writer)}
  const page = await client.request({ method: 'tools/list', params: args[0] }, args[1]);
  // callTool() checks results only against the output schemas that listTools() has seen.
  if (page.tools.some((tool) => tool.outputSchema) && client.getServerCapabilities()?.tools) {
    await client.listTools(undefined, args[1]);
  }
  return page;
}`,
};

export const KEEP_AUTHORIZATION: SharedHelper = {
  name: 'keepFixedAuthorization',
  module,
  code(name, { doc, typed, type }) {
    const options = `${type('StreamableHTTPClientTransportOptions', 'client')} | ${type('SSEClientTransportOptions', 'client')}`;
    const about = 'Lets an Authorization header in `requestInit` win over the OAuth token, which the SDK would prefer.';
    const fetchType = type('FetchLike', 'client');
    return `${doc(about, `@template {${options} | undefined} T`, '@param {T} options', '@returns {T}')}
function ${name}${typed(`<T extends ${options} | undefined>`)}(options${typed(': T')})${typed(': T')} {
  const fixed = new Headers(options?.requestInit?.headers).get('authorization');
  if (!options?.authProvider || fixed === null) return options;
  const send = options.fetch ?? fetch;
${typed(' ') ? '' : `  /** @type {${fetchType}} */\n`}  const withFixed${typed(`: ${fetchType}`)} = (url, init) => {
    const headers = new Headers(init?.headers);
    if (headers.get('authorization')?.startsWith('Bearer ')) headers.set('authorization', fixed);
    return send(url, { ...init, headers });
  };
  return { ...options, fetch: withFixed };
}`;
  },
};

const ISSUERS: SharedHelper = {
  name: 'issuers',
  module: callbacks,
  code: (name, { doc, typed }) =>
    `${doc('The `iss` parameters of the latest OAuth callbacks, by their code.', '@type {Map<unknown, string>}')}
const ${name} = new Map${typed('<unknown, string>')}();`,
};

export const REMEMBER_ISSUER: SharedHelper = {
  name: 'rememberIssuer',
  module: callbacks,
  code(name, { doc, typed, use }) {
    const about = `Keeps the \`iss\` of an OAuth callback until its code is exchanged, for the MCP SDK to check.
Code that hands on both together does not need this file.`;
    const issuers = use(ISSUERS);
    return `${doc(about, '@template T', '@param {T} code', '@param {unknown} iss', '@returns {T}')}
function ${name}${typed('<T>')}(code${typed(': T')}, iss${typed(': unknown')})${typed(': T')} {
  if (typeof iss === 'string') ${issuers}.set(code, iss);
  if (${issuers}.size > 1000) ${issuers}.delete(${issuers}.keys().next().value);
  return code;
}`;
  },
};

export const ISSUER_OF: SharedHelper = {
  name: 'issuerOf',
  module: callbacks,
  code: (name, { doc, typed, use }) =>
    `${doc('The `iss` that came with this authorization code.', '@param {unknown} code')}
function ${name}(code${typed(': unknown')})${typed(': string | undefined')} {
  return ${use(ISSUERS)}.get(code);
}`,
};

export const WITH_ISSUER: SharedHelper = {
  name: 'withIssuer',
  module: callbacks,
  code: (name, { doc, typed, use }) =>
    `${doc('The arguments of `finishAuth()` for this code.', '@param {string} code', '@returns {[string, string | undefined]}')}
function ${name}(code${typed(': string')})${typed(': [string, string | undefined]')} {
  return [code, ${use(ISSUERS)}.get(code)];
}`,
};

export const CODE_OPTIONS: SharedHelper = {
  name: 'codeAndIssuer',
  module: callbacks,
  code: (name, { doc, typed, use }) =>
    `${doc('The options of `auth()` for this code.', '@template T', '@param {T} authorizationCode')}
function ${name}${typed('<T>')}(authorizationCode${typed(': T')}) {
  return { authorizationCode, iss: ${use(ISSUERS)}.get(authorizationCode) };
}`,
};
