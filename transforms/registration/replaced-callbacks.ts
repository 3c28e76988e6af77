import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import { originsOf } from '../../src/rule/origins.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { type Access, assignedTo, isCast, keyOf, outermost, unwrap } from '../../src/syntax/nodes.js';
import type { Tracer } from '../../src/trace/index.js';

const message = 'Assigning to the callback of a registered tool or prompt has no effect in v2';
const REGISTERED = /^Registered(Tool|Prompt)$/;

/** `Tool` or `Prompt`, also for one that is taken out of the server's private tables behind a cast. */
function kindOf(trace: Tracer, node: ts.Node): string | undefined {
  const known = trace.sdk(unwrap(node), REGISTERED) ?? trace.sdk(node, REGISTERED);
  if (known) return known.v1 ? known.path.slice('Registered'.length) : undefined;
  const inTable = trace.sdk(unwrap(node), /^McpServer\._registered(Tool|Prompt)s(\[\d*\]|\.\w+)$/);
  if (inTable) return inTable.v1 ? /Tool|Prompt/.exec(inTable.path)?.[0] : undefined;
  const tables = originsOf(trace, node).map((it) => /\._registered(Tool|Prompt)s\??\.?\[[^\]]*\]$/.exec(it.getText()));
  return tables.find(Boolean)?.[1];
}

function update(file: FileContext, access: Access, value: ts.Node, kind: string): Report {
  const { layout, source, imports } = file;
  const assignment = outermost(access).parent as ts.BinaryExpression;
  if (assignment.operatorToken.kind !== ts.SyntaxKind.EqualsToken || !ts.isExpressionStatement(assignment.parent))
    return { at: access, message, advice: 'Write update({ callback }) in its place, and run again.', blocks: true };
  const owner = access.expression;
  // A cast to a type with just this member has no `update`.
  const isNarrow =
    source.isTypeScript &&
    ts.isParenthesizedExpression(owner) &&
    isCast(owner.expression) &&
    !/\bany\)$/.test(owner.getText());
  const receiver = isNarrow ? ['(', unwrap(owner), ` as ${imports.type(`Registered${kind}`, 'server')})`] : [owner];
  return {
    at: access,
    message,
    fix: [replace(assignment, ...receiver, '.update(', ...layout.braces('callback: ', value), ')')],
  };
}

export const replacedCallbacks: Rule = {
  id: 'replaced-callbacks',
  summary: 'Replace the callback of a registered tool or prompt through `update()`',
  details:
    'v2 calls what it made of the callback at registration, so a guard that is assigned later would be skipped with no error.',
  trigger: /\.(handler|callback)\s*=[^=]|\b_registered(Tools|Prompts)\b/,
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    for (const name of ['handler', 'callback']) {
      for (const access of source.accesses(name)) {
        const value = assignedTo(access);
        const kind = value || name === 'callback' ? kindOf(trace, access.expression) : undefined;
        if (kind && value) yield update(file, access, value, kind);
        else if (kind === 'Tool' && ts.isPropertyAccessExpression(access))
          yield {
            at: access,
            message: 'The callback of a tool is its `handler` in v2',
            fix: [replace(access.name, 'handler')],
          };
        else if (kind)
          yield {
            at: access,
            message: 'A registered prompt does not give its callback back in v2',
            advice: 'Wrap the callback before you register it, and run again.',
            blocks: true,
          };
      }
    }
    for (const call of source.methodCalls('assign')) {
      const [target, ...sources] = call.arguments;
      const replaces = (it: ts.Node): boolean =>
        ts.isObjectLiteralExpression(it) &&
        it.properties.some(({ name }) => /^(handler|callback)$/.test(keyOf(name) ?? ''));
      if (target && sources.some(replaces) && kindOf(trace, target))
        yield { at: call, message, advice: 'Write update({ callback }) in its place, and run again.', blocks: true };
    }
  },
};
