import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import { type Row, regroup } from '../../src/edit/regroup.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { CONTEXT_MEMBERS, type MovedMember, TASK_MEMBERS } from '../../src/sdk/protocol.js';
import { type Access, bindingKey, isAccess, outermost } from '../../src/syntax/nodes.js';
import type { Value } from '../../src/trace/index.js';
import { TASKS } from '../imports/destinations.js';
import { contextsOf, NAMES_MOVED_MEMBER } from './contexts.js';

const message = 'The members of the context are grouped under mcpReq and http';

/** Whether the member, or one below it, is assigned to. An optional chain cannot stand there. */
function isWritten(node: ts.Node): boolean {
  const { parent } = outermost(node);
  if (isAccess(parent) && parent.expression === outermost(node)) return isWritten(parent);
  if (ts.isPrefixUnaryExpression(parent)) return /^(\+\+|--)/.test(parent.getText());
  const operator = ts.isBinaryExpression(parent) && parent.left === outermost(node) ? parent.operatorToken.kind : 0;
  return (
    ts.isPostfixUnaryExpression(parent) ||
    (operator >= ts.SyntaxKind.FirstAssignment && operator <= ts.SyntaxKind.LastAssignment)
  );
}

function moved(file: FileContext, access: Access, { group, name }: MovedMember, values: Value[]): Edit {
  const { expression, questionDotToken, parent } = access;
  const kept = file.layout.keptComments({ start: expression.end, end: access.end });
  if (group === 'http' && isWritten(access)) {
    // With no semicolon before it, a line that starts with a parenthesis would call the one before.
    const statement = ts.findAncestor(access, ts.isStatement);
    const opensLine = statement?.getStart() === access.getStart() && 'statements' in statement.parent;
    const guard = opensLine && !file.layout.semicolon ? ';' : '';
    return replace(access, `${guard}(`, expression, `.http ??= {})${kept}.${name}`);
  }
  const isOptional = group === 'http' || (!isWritten(access) && contextsOf(file.subproject).mayBePartial(values));
  const link = !isOptional ? '.' : ts.isNonNullExpression(parent) ? '!.' : '?.';
  if (ts.isPropertyAccessExpression(access)) return replace(access.name, `${group}${link}${name}`);
  return replace(access, expression, `${kept}${questionDotToken ? '?.' : '.'}${group}${link}${name}`);
}

function regrouped(file: FileContext, pattern: ts.ObjectBindingPattern, values: Value[]): Report {
  const members = pattern.elements.map((element) => CONTEXT_MEMBERS.get(bindingKey(element) ?? ''));
  if (pattern.elements.some((element) => element.dotDotDotToken)) {
    return {
      at: pattern,
      message: "A `...rest` of the handler's context would have other members in v2",
      advice: 'Read each member by its name, and run again.',
      blocks: true,
    };
  }
  const rows = pattern.elements.map((node, index): Row => {
    const member = members[index];
    if (!member) return { node, parts: [node] };
    const target = { start: node.name.getStart(), end: node.end };
    const isSame = ts.isIdentifier(node.name) && node.name.text === member.name;
    return { node, group: member.group, parts: [isSame ? '' : `${member.name}: `, target] };
  });
  const isPartial = contextsOf(file.subproject).mayBePartial(values);
  const around = (group: string): [string, string] => [`${group}: `, group === 'http' || isPartial ? ' = {}' : ''];
  return {
    at: pattern,
    message,
    fix: [regroup(file.layout, pattern, pattern.elements, rows, { around, separator: ',' })],
  };
}

export const contextMembers: Rule = {
  id: 'context-members',
  summary: 'Read the members of `extra` where the v2 context has them',
  details: `\`signal\`, \`requestId\`, \`_meta\`, \`sendRequest\` and \`sendNotification\` are under \`mcpReq\`, and \`authInfo\` and the request under
\`http\`. The context is followed into helpers in any file. The parameter keeps its name.`,
  trigger: NAMES_MOVED_MEMBER,
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    const patterns = new Set<ts.ObjectBindingPattern>();
    for (const name of [...CONTEXT_MEMBERS.keys(), ...TASK_MEMBERS]) {
      const member = CONTEXT_MEMBERS.get(name);
      for (const access of source.accesses(name)) {
        const values = trace.shallow(access.expression);
        if (!contextsOf(subproject).includes(values)) continue;
        if (!member) yield { at: access, ...TASKS };
        else if (name !== 'requestInfo') yield { at: access, message, fix: [moved(file, access, member, values)] };
      }
      for (const { parent } of source.named(name)) {
        if (!ts.isBindingElement(parent) || !ts.isObjectBindingPattern(parent.parent) || bindingKey(parent) !== name)
          continue;
        const values = trace.declaration(parent.parent.parent);
        if (!contextsOf(subproject).includes(values)) continue;
        if (member) patterns.add(parent.parent);
        else yield { at: parent, ...TASKS };
      }
    }
    for (const pattern of patterns) yield regrouped(file, pattern, trace.declaration(pattern.parent));
  },
};
