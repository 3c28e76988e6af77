// In 2026-07-28 a question ends the call, and the client repeats the call with the answer. So all that comes before the
// question runs again, and nothing after it runs until then.
import { ts } from 'ts-morph';
import {
  callOf,
  contains,
  enclosingFunction,
  functionReturning,
  isFunction,
  isInvocation,
  receiverOf,
} from '../../../src/syntax/nodes.js';
import { ancestorsOf, calleeName, exits, nodesIn, statementsOf, withAwait } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { closure } from '../../../src/workspace/import-graph.js';
import { sourcesOf } from '../find/supply-chain.js';
import { variableOf } from '../find/variables.js';
import { freeNamesOf } from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import { Audit } from './audit.js';
import { callersOf } from './handlers.js';
import { varies } from './packages.js';

const MAY_ASK = /^(tools\/call|prompts\/get|resources\/read)$/;

/** What may have run in its function by the time that `site` does. */
function runsBefore(site: ts.Node): ts.Node[] {
  const fn = enclosingFunction(site);
  const around = [site, ...ancestorsOf(site)].filter((it) => it !== fn && (!fn || contains(fn, it)));
  const earlier = around.flatMap((node) => {
    const { parent } = node;
    const siblings: ts.Node[] = [];
    if (parent) ts.forEachChild(parent, (child) => void siblings.push(child));
    if (ts.isIterationStatement(node, false)) return [node, ...siblings.filter((it) => it.end <= node.pos)];
    return siblings.filter((it) => {
      if (it.end > node.pos || (parent && ts.isIfStatement(parent) && it === parent.thenStatement)) return false;
      // A case that leaves does not run on into the next.
      const last = ts.isCaseOrDefaultClause(it) ? it.statements.flatMap(statementsOf).at(-1) : undefined;
      return !last || !(exits(last) || ts.isBreakStatement(last));
    });
  });
  const withoutExits = (node: ts.Node): ts.Node[] =>
    ts.isIfStatement(node) && !contains(node, site) && statementsOf(node.thenStatement).some(exits)
      ? [node.expression, ...(node.elseStatement ? withoutExits(node.elseStatement) : [])]
      : [node];
  return [...earlier.flatMap(withoutExits), ...(isInvocation(site) ? (site.arguments ?? []) : [])];
}

/** `fetch` with an address alone only reads. */
function isPlainFetch(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  if (node.expression.getText() === 'fetch')
    return (
      !/\b(method|body)\b|\.\.\./.test(node.getText()) &&
      (node.arguments.length === 1 || ts.isObjectLiteralExpression(node.arguments[1] as ts.Node))
    );
  return /^(json|text|throwIfAborted)$/.test(calleeName(node)) && node.arguments.length === 0 && !!receiverOf(node);
}

function varyingPartOf(trace: Tracer, question: ts.CallExpression): ts.Node | undefined {
  const madeFrom = (node: ts.Node): ts.Node[] => [
    ...freeNamesOf([node]).flatMap((name) => {
      const variable = variableOf(name);
      return variable && enclosingFunction(variable.declaration) ? sourcesOf(trace, variable) : [];
    }),
    ...nodesIn(node).flatMap((it) => (isInvocation(it) ? nodesOf(trace.values(it.expression), isFunction) : [])),
  ];
  const isClock = (it: ts.Node): boolean =>
    isInvocation(it) &&
    trace.values(it.expression).some(varies) &&
    !(ts.isNewExpression(it) && it.arguments?.length) &&
    !/^\.?(createHash|update|digest)|^(to|get)[A-Z]|^parse$/.test(calleeName(it));
  return [...closure<ts.Node>(question.arguments.slice(0, 1), madeFrom)].flatMap(nodesIn).find(isClock);
}

/** Why a question, given by the member that asks it, cannot be put in rounds. */
export function obstaclesToAsking(trace: Tracer, member: ts.Node): Refusal[] {
  const refusal = (at: ts.Node, message: string): Refusal => new Refusal(at, 'question', message);
  const question = callOf(member);
  if (!question) return [refusal(member, 'This sends a request to the client in a way that mcp-migrate cannot follow')];
  const { roles, sites, strays } = callersOf(trace, question);
  if (strays.length > 0 || ![...roles].every((role) => MAY_ASK.test(role)))
    return [
      refusal(
        strays[0] ?? question,
        'This asks the client outside a tool, prompt or resource handler, which 2026-07-28 does not allow',
      ),
    ];
  if (/\bmode:\s*.url/.test(question.getText()))
    return [
      new Refusal(question, 'client-request', 'This sends the user to a URL, which works in another way in 2026-07-28'),
    ];

  const refusals: Refusal[] = [];
  const audit = new Audit(trace);
  audit.trustsCaches = false;
  for (const site of sites) {
    const outer = withAwait(site);
    const isAwaited =
      nodesIn(outer).some((it) => ts.isAwaitExpression(it) && contains(it, site)) || functionReturning(outer);
    if (!isAwaited || /^(map|flatMap|forEach)$/.test(calleeName(site as ts.CallExpression)))
      refusals.push(refusal(site, 'The handler goes on while this question is open, and would go on with no answer'));
    const guarded = ancestorsOf(site).find(
      (it) => ts.isTryStatement(it) && it.finallyBlock && enclosingFunction(it) === enclosingFunction(site),
    ) as ts.TryStatement | undefined;
    if (guarded)
      refusals.push(
        refusal(guarded.finallyBlock as ts.Node, 'This `finally` would not run when the call ends with a question'),
      );
    for (const node of runsBefore(site)) audit.run(node);
  }
  const varying = varyingPartOf(trace, question);
  if (varying)
    refusals.push(refusal(varying, 'This makes a question differ each time, so that no answer would ever fit it'));
  const message = 'This may change something before the client is asked, and would run again with the answer';
  const writes = audit.problems.filter(({ kind, at }) => kind === 'effect' && !isPlainFetch(at));
  return [...refusals, ...writes.map(({ at }) => new Refusal(at, 'write-before-question', message))];
}
