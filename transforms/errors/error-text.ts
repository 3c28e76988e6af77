import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import {
  accessedName,
  descendants,
  EQUALS,
  isOperation,
  keyOf,
  methodName,
  NOT_EQUALS,
} from '../../src/syntax/nodes.js';
import { isTestPath } from '../../src/syntax/source.js';

const message = 'v2 puts no "MCP error <code>: " before the message of an error';
const PREFIX = /MCP error -\d+(: ?)?/g;

const isText = (node: ts.Node): node is ts.LiteralLikeNode =>
  ts.isStringLiteralLike(node) || ts.isRegularExpressionLiteral(node) || ts.isTemplateHead(node);

/** Such a project makes the prefix that its tests look for. */
function writesPrefix({ documents }: Subproject): boolean {
  return documents.some(({ path, text }) => !isTestPath(path) && /MCP error \$\{/.test(text));
}

function isSearchedFor({ parent, kind }: ts.Node): boolean {
  if (isOperation(parent, ...EQUALS, ...NOT_EQUALS)) return true;
  return kind === ts.SyntaxKind.RegularExpressionLiteral
    ? !/^replace/.test(methodName(parent) ?? '')
    : /^(includes|startsWith|indexOf|match)$/.test(methodName(parent) ?? '');
}

/** `error.name === 'McpError'`, and a test's `{ name: 'McpError' }`. */
function* namesOfClass({ source, layout, isTest }: FileContext): Iterable<Report> {
  for (const node of source.named('McpError').filter(ts.isStringLiteralLike)) {
    const { parent } = node;
    const isCompared =
      isOperation(parent, ...EQUALS, ...NOT_EQUALS) &&
      [parent.left, parent.right].some((side) => accessedName(side) === 'name');
    const isExpected =
      isTest &&
      (ts.isPropertyAssignment(parent) ? keyOf(parent.name) === 'name' : /^expect\(.*\.name\)/.test(parent.getText()));
    if (isCompared || isExpected)
      yield {
        at: node,
        message: 'McpError is named ProtocolError in v2',
        fix: [replace(node, layout.string('ProtocolError'))],
      };
  }
}

const declaresOwnClass = ({ documents }: Subproject): boolean =>
  documents.some(({ text }) => /class McpError\b|\.name = ['"]McpError/.test(text));

export const errorText: Rule = {
  id: 'error-text',
  summary: 'Stop expecting the `MCP error <code>: ` prefix',
  details:
    'A test that expects it expects the rest of the message. Code that searches a message for it is reported. The name of the class follows too.',
  trigger: /MCP error -/,
  *check(file): Iterable<Report> {
    const { source, subproject, isTest } = file;
    if (/['"]McpError['"]/.test(source.text) && !subproject.fact(declaresOwnClass)) yield* namesOfClass(file);
    if (
      !source.text.includes('MCP error -') ||
      !subproject.fact(sdkSpecifiers).some(isV1Specifier) ||
      subproject.fact(writesPrefix)
    )
      return;
    for (const node of descendants(source.tree, isText).filter(({ text }) => text.includes('MCP error -'))) {
      const rest = node.getText().replace(PREFIX, '');
      const isExpected =
        isTest &&
        ts.findAncestor(node, (it) => ts.isCallExpression(it) && /^(await )?(expect|assert)\b/.test(it.getText()));
      if (isExpected && /\w/.test(rest.replace(/\/[a-z]*$/, '')) && rest !== node.getText())
        yield { at: node, message, fix: [replace(node, rest)] };
      else if (isExpected || isSearchedFor(node))
        yield { at: node, message, advice: 'Compare the `code` of the error with the number.' };
    }
  },
};
