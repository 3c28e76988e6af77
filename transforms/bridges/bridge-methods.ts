import { wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { accessedName } from '../../src/syntax/nodes.js';
import { flavourOf } from '../zod/wrap.js';
import { WHOLE_BRIDGE } from './bridge-module.js';
import { openRegistrations } from './open-registrations.js';

export const bridgeMethods: Rule = {
  id: 'bridge-methods',
  summary: 'Let the running program pick the overload, where the source cannot',
  details: `Where the arguments of \`.tool()\` are only known at run time, or its receiver cannot be traced, the call goes through a generated
    \`withV1Methods()\`. That does what v1 did if the receiver is a v2 server, and passes the call on to anything else.`,
  alsoVisits: (subproject) => subproject.fact(openRegistrations).keys(),
  *check(file): Iterable<Report> {
    const { source, subproject, imports } = file;
    for (const access of subproject.fact(openRegistrations).get(source) ?? []) {
      const { adapter } = subproject.documents.some(({ text }) => /['"]zod\b/.test(text)) ? flavourOf(file, []) : {};
      const close = adapter ? `, ${imports.need(adapter, 'fromZod3', false)})` : ')';
      const name = imports.need(WHOLE_BRIDGE, 'withV1Methods', false);
      const bridged = wrap(access.expression, `${name}(`, close);
      const fix = access.questionDotToken
        ? [wrap(access.expression, `(${access.expression.getText()} && ${name}(`, `${close})`)]
        : [bridged];
      yield { at: access, message: `This .${accessedName(access)}() goes through a bridge`, fix };
      yield {
        at: access,
        message:
          'The source does not show what this call registers, or on which object, so a generated function works that out at run time, as v1 did',
        advice:
          'To do without it, give the object the type McpServer and call registerTool() or its siblings with a config.',
        notice: true,
      };
    }
  },
};
