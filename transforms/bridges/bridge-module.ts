// The generated file that does at run time what v1 did, where the source cannot say what a value is.
import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import { SCOPE } from '../../src/sdk/packages.js';
import { CONTEXT_MEMBERS } from '../../src/sdk/protocol.js';

/** Declares a function with its types: in TypeScript as annotations, and in JavaScript as JSDoc. */
function declare(
  user: FileContext,
  about: string,
  head: string,
  parameters: Record<string, string>,
  result: string,
): string {
  const [, keyword = '', name, generic] = /^(export )?(\w+)(?:<(\w+)>)?$/.exec(head) ?? [];
  const entries = Object.entries(parameters);
  const tags = [
    ...(generic ? [`@template ${generic}`] : []),
    ...entries.map(([key, type]) => `@param {${type}} ${key.replace(/^(\w+)\?$/, '[$1]')}`),
    `@returns {${result}}`,
  ];
  const list = entries
    .map(([key, type]) => (user.source.isTypeScript ? `${key}: ${type}` : key.replace('?', '')))
    .join(', ');
  const start = `${user.imports.isCommonJs ? '' : keyword}function ${name}${user.typed(generic ? `<${generic}>` : '')}`;
  return `${user.doc(about, ...tags)}\n${start}(${list})${user.typed(`: ${result}`)}`;
}

function contextSection(user: FileContext): string {
  const moved = [...CONTEXT_MEMBERS]
    .filter(([old]) => old !== 'requestInfo')
    .map(([old, { group, name }]) => `  { old: '${old}', group: '${group}', name: '${name}' },`);
  return `const MOVED = [
${moved.join('\n')}
];

${declare(user, 'Reads a member of anything.', 'read', { owner: 'unknown', key: 'string' }, 'unknown')} {
  return typeof owner === 'object' && owner !== null ? Reflect.get(owner, key) : undefined;
}

${declare(user, 'Gives a v2 context the members that v1 had, beside its own. Anything else stays as it is.', 'export withV1Members<Context>', { context: 'Context' }, 'Context')} {
  if (typeof context !== 'object' || !context || !read(context, 'mcpReq') || read(context, 'signal')) return context;
  for (const { old, group, name } of MOVED) {
    Object.defineProperty(context, old, {
      configurable: true,
      enumerable: true,
      get: () => read(read(context, group), name),
      set(${user.source.isTypeScript ? 'value: unknown' : '/** @type {unknown} */ value'}) {
        Reflect.set(context, group, Object.assign(read(context, group) ?? {}, { [name]: value }));
      },
    });
  }
  const request = read(read(context, 'http'), 'req');
  if (request instanceof Request) {
    const headers = {};
    request.headers.forEach((value, key) => {
      Reflect.set(headers, key, value);
    });
    Reflect.set(context, 'requestInfo', { headers, url: new URL(request.url) });
  }
  return context;
}

${declare(user, 'The same handler, whose context also has the members that v1 had.', 'export withV1Context<Handler>', { handler: 'Handler' }, 'Handler')} {
  if (typeof handler !== 'function') return handler;
  return new Proxy(handler, {
${user.source.isTypeScript ? '' : '    /** @returns {unknown} */\n'}    apply(target, self, args)${user.typed(': unknown')} {
      withV1Members(args[args.length - 1]);
      return Reflect.apply(target, self, args);
    },
  });
}
`;
}

function methodsSection(user: FileContext): string {
  const result = `import('${SCOPE}/server').RegisteredTool`;
  const [adapt, list] = ['(source: never) => unknown', 'unknown[]'];
  const cast = (code: string, type: string): string =>
    user.source.isTypeScript ? `${code} as ${type}` : `/** @type {${type}} */ (${code})`;
  const methods = ['tool', 'prompt', 'resource', 'registerTool', 'registerPrompt', 'registerResource'];
  const type = `Record<'${methods.join("' | '")}', (...args: unknown[]) => ${result}>`;
  return `
${declare(user, 'v1 took an object for a shape if it was empty or had a schema in it.', 'isShape', { value: 'unknown' }, 'boolean')} {
  if (typeof value !== 'object' || !value || read(value, '_def') || read(value, '_zod')) return false;
  const fields = Object.values(value);
  return fields.length === 0 || fields.some((field) => read(field, '_def') ?? read(field, '_zod'));
}

${declare(user, 'The config that v1 made of the arguments between a name and a handler.', 'configOf', { method: 'string', values: list }, 'Record<string, unknown>')} {
  const description = typeof values[0] === 'string' ? values.shift() : undefined;
  if (method === 'prompt') return { description, argsSchema: values[0] };
  return { description, inputSchema: isShape(values[0]) ? values.shift() : undefined, annotations: values[0] };
}

${declare(user, 'The methods by which v1 registered, for a v2 server. Calls on anything else are passed on as they are.\n`adapt` makes a schema that v2 takes of one in zod 3.', 'export withV1Methods', { server: 'unknown', 'adapt?': adapt }, type)} {
  ${declare(user, 'Calls one of them.', 'register', { method: 'string', args: list }, result).replaceAll('\n', '\n  ')} {
    const target = method.replace(/^[tpr](?!egister)/, (first) => \`register\${first.toUpperCase()}\`);
    const isV2 = !read(server, 'tool') && (target === method ? read(server, 'isConnected') : !read(server, method));
    const own = ${cast('read(server, isV2 ? target : method)', `(...all: unknown[]) => ${result}`)};
    if (!isV2) return own.apply(server, args);
    const [name, ...middle] = args.slice(0, -1);
    const handler = withV1Context(args[args.length - 1]);
    if (target === 'registerResource') return own.call(server, name, middle[0], middle[1] ?? {}, handler);
    const config = target === method ? { ...${user.source.isTypeScript ? `(${cast('middle[0]', 'Record<string, unknown>')})` : cast('middle[0]', 'Record<string, unknown>')} } : configOf(method, middle);
    for (const key of ['inputSchema', 'outputSchema', 'argsSchema']) {
      if (adapt && config[key]) config[key] = Reflect.apply(adapt, undefined, [config[key]]);
    }
    return own.call(server, name, config, handler);
  }
  return {
${methods.map((method) => `    ${method}: (...args) => register('${method}', args),`).join('\n')}
  };
}
`;
}

function bridgeWith(hasMethods: boolean): GeneratedModule {
  const names = `withV1Context, withV1Members${hasMethods ? ', withV1Methods' : ''}`;
  return {
    name: hasMethods ? 'v1-bridge' : 'v1-context',
    write: (
      user,
    ) => `// Code that was written for MCP SDK v1 gets v2 objects here, by ways that could not be followed in the source.
// Once it uses v2's members (${hasMethods ? 'registerTool() and its siblings, ' : ''}mcpReq and http), remove the calls and delete this file.

${contextSection(user)}${hasMethods ? methodsSection(user) : ''}${user.imports.isCommonJs ? `\nmodule.exports = { ${names} };\n` : ''}`,
  };
}

export const CONTEXT_BRIDGE = bridgeWith(false);
export const WHOLE_BRIDGE = bridgeWith(true);
