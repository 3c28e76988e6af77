import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { descendants, propertyOf } from '../../src/syntax/nodes.js';
import { methodOf, requestHandlersIn } from '../handlers/handlers.js';

const DECLARED_FROM = '0.5.0';
const OLDEST = '0.4.0';
/** The handler by which such a release knew of each capability. */
const CAPABILITIES: Record<string, Record<string, string>> = {
  Server: {
    'prompts/list': 'prompts',
    'resources/list': 'resources',
    'tools/list': 'tools',
    'logging/setLevel': 'logging',
  },
  Client: { 'sampling/createMessage': 'sampling', 'roots/list': 'roots' },
};

export const derivedCapabilities: Rule = {
  id: 'derived-capabilities',
  summary: 'Declare the capabilities that SDK 0.4 took from the handlers',
  details: 'v2 refuses a handler whose capability is not in the second argument. Releases before 0.4 are refused.',
  *check({ source, trace, subproject, layout }): Iterable<Report> {
    if (source.sdkStrings.length === 0 || !subproject.isV1Before(DECLARED_FROM)) return;
    if (subproject.isV1Before(OLDEST)) {
      yield {
        at: source.sdkStrings[0] as ts.Node,
        message: 'This release of the SDK is older than mcp-migrate knows',
        advice: 'Move to SDK 1.x first, and run again.',
      };
      return;
    }
    const calls = subproject.sources.flatMap((it) => requestHandlersIn(trace, it));
    for (const creation of descendants(source.tree, ts.isNewExpression)) {
      const peer = trace.sdk(creation, /^(Server|Client)$/);
      const [info] = creation.arguments ?? [];
      if (!peer?.v1 || !info) continue;
      const table = CAPABILITIES[peer.path] ?? {};
      const methods = calls.map(({ call }) => methodOf(trace, call) ?? '');
      // A handler needs its capability too, where the list that announced it is missing.
      const names = Object.entries(table).flatMap(([method, name]) =>
        methods.some((it) => it.split('/')[0] === method.split('/')[0]) ? name : [],
      );
      if (creation.arguments?.length !== 1 || names.length === 0) continue;
      const stray = ts.isObjectLiteralExpression(info) ? propertyOf(info, 'capabilities') : undefined;
      const options = layout.braces('capabilities: ', ...layout.braces(names.map((name) => `${name}: {}`).join(', ')));
      const fix: Edit[] = [replace(info, info, ', ', ...options)];
      if (stray) fix.push(...layout.removeItems([stray], (info as ts.ObjectLiteralExpression).properties));
      yield { at: creation, message: 'v2 wants the capabilities declared in a second argument', fix };
    }
  },
};
