import { wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { assignedTo, isFunction } from '../../src/syntax/nodes.js';

export const replacedRequest: Rule = {
  id: 'replaced-request',
  summary: 'Keep the types of a function that replaces `request()`',
  details:
    '`request()` is overloaded in v2, so a function that is assigned to it no longer gets the types of its parameters from there.',
  trigger: /\.request\s*=[^=]/,
  *check(file): Iterable<Report> {
    const { source, trace, layout } = file;
    for (const access of source.isTypeScript ? source.accesses('request') : []) {
      const replacement = assignedTo(access);
      const owner =
        replacement && isFunction(replacement) ? trace.sdk(access.expression, /^(Client|Server)$/) : undefined;
      if (!replacement || !owner?.v1) continue;
      const self = file.imports.type(owner.path, owner.path.toLowerCase());
      const method = `${self}[${layout.string('request')}]`;
      const signature = `(this: ${self}, ...args: Parameters<${method}>) => unknown`;
      yield {
        at: access,
        message: 'request() is overloaded in v2',
        fix: [wrap(replacement, '((', `) satisfies ${signature}) as ${method}`)],
      };
    }
  },
};
