import { ts } from 'ts-morph';
import { type Edit, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { propertyOf, propertyValue } from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import { constructionsOf, settingsOf } from '../clients/transports.js';
import { methodOf, requestHandlersIn } from './handlers.js';

const message = 'v2 refuses a handler for completions unless the server declares that capability';
const advice = 'Add `completions: {}` to the capabilities of that server, which v1 takes too, and run again.';

interface Undeclared {
  handler: ts.Node;
  /** Absent where it could be one of several. */
  server?: ts.NewExpression;
}

function undeclaredIn({ sources, trace }: Subproject): Undeclared[] {
  const handlers = sources
    .filter(({ text }) => text.includes('CompleteRequestSchema'))
    .flatMap((source) => requestHandlersIn(trace, source))
    .filter(({ call }) => methodOf(trace, call) === 'completion/complete');
  if (handlers.length === 0) return [];
  const servers = sources.flatMap((source) => constructionsOf(trace, source, ['Server', 'McpServer']));
  const declares = (made: ts.NewExpression): boolean => {
    const capabilities = settingsOf(trace, made.arguments?.slice(1) ?? [], /^capabilities$/);
    return settingsOf(trace, capabilities.values, /^completions$/).values.length > 0;
  };
  return handlers.flatMap(({ call }) => {
    const near = servers.filter((made) => sourceOf(made) === sourceOf(call));
    const candidates = near.length > 0 ? near : servers;
    return candidates.every(declares)
      ? []
      : { handler: call, server: candidates.length === 1 ? candidates[0] : undefined };
  });
}

function declared({ layout }: FileContext, server: ts.NewExpression): Edit | undefined {
  const [info, options] = server.arguments ?? [];
  const capabilities = ['capabilities: ', ...layout.braces('completions: {}')];
  if (!options) return info && wrap(info, '', `, ${layout.braces(...capabilities).join('')}`);
  if (!ts.isObjectLiteralExpression(options) || options.properties.some(ts.isSpreadAssignment)) return undefined;
  const property = propertyOf(options, 'capabilities');
  if (!property) return layout.appendProperties(options, capabilities);
  const value = propertyValue(property);
  if (ts.isObjectLiteralExpression(value)) return layout.appendProperties(value, ['completions: {}']);
  return wrap(
    value,
    `${ts.isShorthandPropertyAssignment(property) ? 'capabilities: ' : ''}{ ...`,
    ', completions: {} }',
  );
}

export const completionsCapability: Rule = {
  id: 'completions-capability',
  summary: 'Declare `completions` on a server that handles them',
  details: 'Older v1 releases took the handler without the capability. v2 throws when it is set.',
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    if (source.sdkStrings.length === 0 || !subproject.isV1Before('1.23.0')) return;
    const undeclared = subproject.fact(undeclaredIn);
    for (const { handler, server } of undeclared)
      if (!server && sourceOf(handler) === source) yield { at: handler, message, advice, blocks: true };
    for (const server of new Set(undeclared.flatMap((it) => it.server ?? []))) {
      if (sourceOf(server) !== source) continue;
      const edit = declared(file, server);
      yield edit ? { at: server, message, fix: [edit] } : { at: server, message, advice, blocks: true };
    }
  },
};
