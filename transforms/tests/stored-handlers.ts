import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { REQUEST_STATE, storedHandlerCalls } from './handlers-by-key.js';

export const storedHandlers: Rule = {
  id: 'stored-handlers',
  summary: 'Give a context to a handler that a test takes out of a server',
  details:
    'Tests often call what is in the private `_requestHandlers` with a request alone. In v2 that reads the context before the handler runs.',
  trigger: /\b_requestHandlers\b/,
  alsoVisits: (subproject) => subproject.fact(storedHandlerCalls).keys(),
  *check({ source, subproject, layout }): Iterable<Report> {
    for (const call of subproject.fact(storedHandlerCalls).get(source) ?? []) {
      const [request, context] = call.arguments;
      if (!request || context || ts.isSpreadElement(request)) continue;
      const gap = layout.gapBefore(request);
      const made = layout.braces('mcpReq: ', ...layout.braces(REQUEST_STATE)).join('');
      yield {
        at: call.expression,
        message: 'A handler from `_requestHandlers` needs a context as its second argument in v2',
        fix: [wrap(request, '', `,${gap}${made}`)],
      };
    }
  },
};
