import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperCall } from '../../src/rule/shared-helpers.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { accessedName, descendants, EQUALS, isOperation, keyOf, methodName, unwrap } from '../../src/syntax/nodes.js';
import { isTestPath, sourceOf } from '../../src/syntax/source.js';
import { AS_V1_ERROR } from './helpers.js';
import { sendsRequests, usesV1 } from './requests.js';
import { type Search, searchesForV1Text } from './searches.js';

const message = 'The text and the name of an error differ in v2';
const PREFIX = /(MCP error -\d+|Streamable HTTP error)(: ?)?/g;
const SDK_CODES: Record<string, string> = { '-32001': 'REQUEST_TIMEOUT', '-32000': 'CONNECTION_CLOSED' };

const isText = (node: ts.Node): node is ts.LiteralLikeNode =>
  ts.isStringLiteralLike(node) || ts.isRegularExpressionLiteral(node) || ts.isTemplateHead(node);

/** Such a project makes the prefix that its tests look for. */
function writesPrefix({ documents }: Subproject): boolean {
  return documents.some(({ path, text }) => !isTestPath(path) && /MCP error \$\{/.test(text));
}

const declaresOwnClass = ({ documents }: Subproject): boolean =>
  documents.some(({ text }) => /class McpError\b|\.name = ['"]McpError/.test(text));

/** The matcher or assertion of a test that `node` is an expected value of. */
function assertionOf(node: ts.Node): ts.CallExpression | undefined {
  const isAssertion = (it: ts.Node): it is ts.CallExpression =>
    ts.isCallExpression(it) && /^(expect\(.*\)\s*\.|assert\b)/s.test(it.expression.getText());
  const call = isTestPath(sourceOf(node).path) ? ts.findAncestor(node, isAssertion) : undefined;
  return call && node.pos >= call.arguments.pos && !/\.not\./.test(call.expression.getText()) ? call : undefined;
}

/** The expected text without its prefix, if enough of it is left to test for. */
function withoutPrefix(node: ts.Node): string | undefined {
  const rest = node.getText().replace(PREFIX, '');
  const isEnough = /\w/.test(rest.replace(/\/[a-z]*$/, '')) && !/^\/\^?\||\|\||\|\/[a-z]*$|\(\||\|\)/.test(rest);
  return rest !== node.getText() && isEnough ? rest : undefined;
}

/** Whether a search needs no more than another text to look for. */
function isRenamed(subproject: Subproject, { needle, sought }: Search): boolean {
  if (sought !== 'name') return assertionOf(needle) !== undefined && withoutPrefix(needle) !== undefined;
  if (keyOf(needle) !== 'McpError' || !ts.isStringLiteralLike(needle)) return false;
  // Only a timeout or a closed connection has yet another name, and a test for a code of the peer rules those out.
  const both = needle.parent.parent;
  const isOfPeer =
    isOperation(needle.parent, ...EQUALS) &&
    isOperation(both, ts.SyntaxKind.AmpersandAmpersandToken) &&
    /\.code ===? -32[67]\d\d$/.test(both.right.getText());
  return isOfPeer || !sendsRequests(subproject, needle);
}

function searchesOf(subproject: Subproject): Search[] {
  const searches = subproject.siblings.flatMap((it) => it.fact(searchesForV1Text));
  return subproject.fact(declaresOwnClass) ? searches.filter(({ sought }) => sought !== 'name') : searches;
}

/** The errors that are read through `asV1Error()` for the sake of their text or name. */
export function errorsToldByText(subproject: Subproject): Set<ts.Node> {
  const needy = subproject.fact(searchesOf).filter((search) => !isRenamed(subproject, search));
  return new Set(needy.flatMap(({ errors }) => errors));
}

export function asV1Error(file: FileContext, error: ts.Node): Edit {
  return replace(error, ...helperCall(file, AS_V1_ERROR, error));
}

/** A search of text that no error of this process can be found behind. */
function unreachable({ isTest }: FileContext, { needle, sought, otherOrigins }: Search): Report | undefined {
  const isOfResult = otherOrigins.some((origin) => accessedName(unwrap(origin)) === 'text');
  if (sought === 'name' || sought === 'status' || (sought === 'number' && !isOfResult)) return undefined;
  if (otherOrigins.length === 0 || (isTest && needle.getText().includes('|'))) return undefined;
  if (isOfResult && !isTest)
    return {
      at: needle,
      message: 'On a v2 server, the text of a failed tool call does not start with "MCP error <code>: "',
      advice: 'This still works with servers on v1. For both, test `isError` and the rest of the text.',
      notice: true,
    };
  return {
    at: needle,
    message:
      'This looks for words that the errors of v2 no longer contain, and mcp-migrate cannot find which error the text comes from',
    advice: 'Compare the `code` of the error, or look for the rest of its message, and run again.',
    blocks: true,
  };
}

/** What a test expects, also inside a matcher that takes the error as a whole. */
function* expectations(file: FileContext, isKept: (needle: ts.Node) => boolean): Iterable<Report> {
  const { source, subproject, layout } = file;
  for (const node of subproject.fact(declaresOwnClass) ? [] : source.named('McpError')) {
    const { parent } = node;
    if (ts.isPropertyAssignment(parent) && keyOf(parent.name) === 'name' && assertionOf(node)) {
      const isLocal = /RequestTimeout|ConnectionClosed/.test(parent.parent.getText());
      yield { at: node, message, fix: [replace(node, layout.string(isLocal ? 'SdkError' : 'ProtocolError'))] };
    }
  }
  if (!/-32\d\d\d|Streamable HTTP error/.test(source.text) || subproject.fact(writesPrefix)) return;
  for (const node of descendants(source.tree, isText)) {
    const assertion = /-32\d\d\d|Streamable HTTP error/.test(node.text) ? assertionOf(node) : undefined;
    if (!assertion || isKept(node)) continue;
    // Inside a message of the project, the prefix stays wherever that message is made with `asV1Error()`.
    const mayStay = node.getText().search(PREFIX) > 2 && subproject.fact(errorsToldByText).size > 0;
    if (mayStay && !ts.isRegularExpressionLiteral(node)) continue;
    const rest = mayStay ? node.getText().replace(PREFIX, '(?:$&)?') : withoutPrefix(node);
    const code = /^\W*(?:MCP error )?(-32\d{3})\W*[a-z]?$/.exec(node.getText())?.[1];
    if (rest) yield { at: node, message, fix: [replace(node, rest)] };
    else if (code && /^toThrow/.test(methodName(assertion) ?? '')) {
      const { name, expression } = assertion.expression as ts.PropertyAccessExpression;
      const fields = layout.braces(`code: ${SDK_CODES[code] ? layout.string(SDK_CODES[code]) : code}`);
      const fix =
        accessedName(expression) === 'rejects'
          ? [replace(name, 'toMatchObject'), replace(node, ...fields)]
          : [replace(node, 'expect.objectContaining(', ...fields, ')')];
      yield { at: node, message, fix };
    }
  }
}

export const errorText: Rule = {
  id: 'error-text',
  summary: 'Keep code working that searches the text or the name of an error',
  details: `v2 puts no \`MCP error <code>: \`, no \`Streamable HTTP error: \` and no HTTP status in a message, and its classes have other names.
Code that looks for one of these reads the error through \`asV1Error()\`. A test that expects a whole message expects the rest of it.`,
  trigger: /MCP error -|toThrow\w*\(\W+32\d{3}|Streamable HTTP error|['"]McpError['"]/,
  alsoVisits: (subproject) =>
    subproject.fact(searchesForV1Text).flatMap(({ needle, errors }) => [needle, ...errors].map(sourceOf)),
  *check(file): Iterable<Report> {
    const { source, subproject, layout } = file;
    if (!subproject.sharedFact(usesV1)) return;
    const bridged = subproject.fact(errorsToldByText);
    for (const error of bridged)
      if (sourceOf(error) === source) yield { at: error, message, fix: [asV1Error(file, error)] };
    const searches = subproject.fact(searchesOf).filter(({ needle }) => sourceOf(needle) === source);
    const isKept = (needle: ts.Node): boolean =>
      searches.some((it) => it.needle === needle && it.errors.some((error) => bridged.has(error)));
    for (const search of new Map(searches.map((it) => [it.needle, it])).values()) {
      const { needle, sought, errors } = search;
      if (!isRenamed(subproject, search)) {
        const report = file.isTest && subproject.fact(writesPrefix) ? undefined : unreachable(file, search);
        if (report) yield report;
      } else if (sought === 'name' && errors.length > 0 && !isKept(needle))
        yield { at: needle, message, fix: [replace(needle, layout.string('ProtocolError'))] };
    }
    if (file.isTest) yield* expectations(file, isKept);
  },
};
