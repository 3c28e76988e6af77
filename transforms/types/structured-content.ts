import { ts } from 'ts-morph';
import { type Edit, wrap } from '../../src/edit/edits.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import {
  accessOn,
  assignedTo,
  bindingKey,
  FALLBACKS,
  isCast,
  isCondition,
  isOperation,
  keyOf,
  outermost,
  takesAnyExpression,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { findSdk, guardsAt } from '../../src/trace/index.js';

const READ = /^(CallToolResult|ToolResultContent|Handler\d\(\)|Client\.request\(\))\.structuredContent$/;
const TAKES_ANYTHING = /^(expect|JSON\.stringify|console\.\w+|assert(\.\w+)?|String|Boolean)$|\.(safeP|p)arse$/;

function needsObjectType(read: ts.Node): boolean {
  const outer = outermost(read);
  const { parent } = outer;
  if (isCast(read.parent) || isCast(outer) || isCondition(read) || assignedTo(read) || ts.isTypeOfExpression(parent))
    return false;
  if (ts.isBinaryExpression(parent))
    return isOperation(parent, ...FALLBACKS, ts.SyntaxKind.InKeyword, ts.SyntaxKind.EqualsToken);
  if (ts.isCallExpression(parent)) return !TAKES_ANYTHING.test(parent.expression.getText());
  return (
    !ts.isTemplateSpan(parent) &&
    !(
      (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) &&
      keyOf(parent.name) === 'structuredContent'
    )
  );
}

function isTakenApart(read: ts.Node): boolean {
  const { parent } = read;
  const isListed = ts.isCallExpression(parent) && parent.expression.getText().startsWith('Object.');
  return (
    isListed ||
    accessOn(read) !== undefined ||
    (ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name))
  );
}

function cast(read: ts.Node): Edit {
  const access = accessOn(read);
  const isPresent =
    (access && !access.questionDotToken) ||
    guardsAt(read).some(({ test, isSure }) => isSure && test.getText().includes(read.getText().replaceAll('?', '')));
  const type = ` as Record<string, unknown>${isPresent ? '' : ' | undefined'}`;
  return takesAnyExpression(read) ? wrap(read, '', type) : wrap(read, '(', `${type})`);
}

export const structuredContent: Rule = {
  id: 'structured-content',
  summary: 'Say that `structuredContent` is an object where it is used as one',
  details: 'v1 typed it as a record, and v2 types it as `unknown`.',
  trigger: /\.structuredContent\b|\bstructuredContent\s*[,}]/,
  *check({ source, trace }): Iterable<Report> {
    if (!source.isTypeScript) return;
    const bound = source
      .named('structuredContent')
      .flatMap(({ parent }) =>
        ts.isBindingElement(parent) && bindingKey(parent) === 'structuredContent' ? referencesTo(parent) : [],
      );
    for (const read of new Set([...source.accesses('structuredContent'), ...bound])) {
      const origin = findSdk(trace.shallow(read), READ);
      if (origin && (origin.v1 || isTakenApart(read)) && needsObjectType(read))
        yield { at: read, message: 'structuredContent is typed unknown in v2', fix: [cast(read)] };
    }
  },
};
