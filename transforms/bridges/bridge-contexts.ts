import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import type { Source } from '../../src/syntax/source.js';
import { bySource } from '../handlers/handlers.js';
import { CONTEXT_BRIDGE, WHOLE_BRIDGE } from './bridge-module.js';
import { type LostContext, lostContexts } from './lost-contexts.js';
import { openRegistrations } from './open-registrations.js';

function placesBySource(subproject: Subproject): Map<Source, LostContext[]> {
  return bySource(lostContexts(subproject), ({ at }) => at);
}

export const bridgeContexts: Rule = {
  id: 'bridge-contexts',
  summary: "Give v1's members to a context that leaves our sight",
  details: `A context that goes into an emitter, a timer, composed middleware or another package may be read where no rule can rewrite it. A
    generated function adds \`authInfo\`, \`signal\` and the others to it, beside v2's own members.`,
  alsoVisits: (subproject) => subproject.sharedFact(placesBySource).keys(),
  *check({ source, subproject, imports }): Iterable<Report> {
    for (const { at, isHandler } of subproject.sharedFact(placesBySource).get(source) ?? []) {
      const module = subproject.fact(openRegistrations).size > 0 ? WHOLE_BRIDGE : CONTEXT_BRIDGE;
      const name = imports.need(module, isHandler ? 'withV1Context' : 'withV1Members', false);
      const key = ts.isShorthandPropertyAssignment(at.parent) ? `${at.getText()}: ` : '';
      // Innermost, so that it is the context itself that is wrapped, and not what another fix makes of it.
      yield {
        at,
        message: "The context gets v1's members too",
        fix: [{ ...wrap(at, `${key}${name}(`, ')'), layer: 0.5 }],
      };
      yield {
        at,
        message:
          "The handler's context (v1's `extra`) goes to code that mcp-migrate cannot follow, so a generated function adds v1's members to it",
        advice: 'To do without it, read mcpReq and http in the code that gets the context.',
        notice: true,
      };
    }
  },
};
