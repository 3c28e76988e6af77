// Finds the code that searches the text or the name of an error for something that only v1 put there.
import { ts } from 'ts-morph';
import { originsOf } from '../../src/rule/origins.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  accessedName,
  accessOn,
  bindingKey,
  callOf,
  descendants,
  EQUALS,
  isAccess,
  isInvocation,
  isOperation,
  keyOf,
  methodName,
  NOT_EQUALS,
  numberOf,
  outermost,
  receiverOf,
  unwrap,
} from '../../src/syntax/nodes.js';
import type { Source } from '../../src/syntax/source.js';
import { type Tracer, usesOf } from '../../src/trace/index.js';
import { closure } from '../../src/workspace/import-graph.js';
import { OAUTH_CLASS } from './auth-family.js';
import { codeRunBy, mayBeSdkError, regionsOf, usesHttpClient, usesOAuthClient, usesV1 } from './requests.js';

/** `prefix` is wording that nothing but v1 has. A `number` or a `status` may be searched for in any other text too. */
export type Sought = 'prefix' | 'number' | 'status' | 'name';

export interface Search {
  /** The literal or the constant that is searched for. */
  needle: ts.Node;
  sought: Sought;
  /** The errors whose text or name is searched. */
  errors: ts.Node[];
  /** Where else the searched text comes from, apart from what the project writes itself. */
  otherOrigins: ts.Node[];
}

const { PlusToken, InstanceOfKeyword } = ts.SyntaxKind;
const SEARCHES_RECEIVER = /^(includes|startsWith|endsWith|indexOf|lastIndexOf|match|matchAll|search|split)$/;
const KEEPS_TEXT = /^(to(Locale)?(Lower|Upper)Case|trim(Start|End)?|slice|substring|replace(All)?|normalize|concat)$/;
const PREFIX = /(?<![a-z])MCP(.|\\s[+*]?)error|Streamable(.|\\s[+*]?)HTTP(.|\\s[+*]?)error/i;
const NUMBER = /(?<![\d.])32[0-7](\d\d|\\d)(?!\d)/;
const STATUS = /(?<![\d.])[45](\d\d|0\[|\\d)(?!\d\d)|\bHTTP\b/i;
const MAY_SEARCH =
  /(MCP|HTTP)\W{1,3}s?\W?error|['"`/(|]-?32[0-7]\d|[ (]-32[0-7]\d\d\W{0,2}['"`/]|['"`/|{ ](McpError|StreamableHTTPError)['"`/|:]|(String\(|\$\{)(\w+\.)?ErrorCode\.|ErrorCode\.\w+\.toString/i;

type Literal = ts.LiteralLikeNode | ts.PrefixUnaryExpression | ts.PropertyAccessExpression | ts.Identifier;

const isText = (node: ts.Node): node is ts.LiteralLikeNode =>
  ts.isStringLiteralLike(node) || ts.isRegularExpressionLiteral(node) || ts.isTemplateLiteralToken(node);

function soughtBy(subproject: Subproject, node: ts.Node, hadStatusInText: boolean): Sought | undefined {
  const isKey = ts.isIdentifier(node) && ts.isPropertyAssignment(node.parent) && node.parent.name === node;
  if (!isText(node) && !isKey) {
    const isCode = ts.isPropertyAccessExpression(node)
      ? /(^|\.)ErrorCode$/.test(node.expression.getText())
      : NUMBER.test(String(numberOf(node)));
    return isCode ? 'number' : undefined;
  }
  const { text } = node as ts.LiteralLikeNode;
  if (PREFIX.test(text)) return 'prefix';
  if (/\b(McpError|StreamableHTTPError)\b/.test(text)) return 'name';
  if (OAUTH_CLASS.test(text) && subproject.sharedFact(usesOAuthClient)) return 'name';
  if (NUMBER.test(text)) return 'number';
  return hadStatusInText && STATUS.test(text) ? 'status' : undefined;
}

/** The expression that holds `use` in another form: as text, as a pattern, or in a list. */
function carrierOf(use: ts.Node): ts.Node[] {
  const { parent } = use;
  if (ts.isTemplateSpan(parent)) return [parent.parent];
  if (ts.isTemplateExpression(parent) || ts.isArrayLiteralExpression(parent) || isOperation(parent, PlusToken))
    return [parent];
  if (ts.isPropertyAssignment(parent) && parent.name === use) return [parent.parent];
  if (isInvocation(parent) && /^(RegExp|String|Set|Map)$/.test(keyOf(parent.expression) ?? '')) return [parent];
  const call = callOf(accessOn(use) ?? use);
  return call && /^(toString|toLowerCase|join)$/.test(methodName(call) ?? '') ? [call] : [];
}

/** What is searched, if `use` is what is looked for. */
function haystacksAt(use: ts.Node): ts.Node[] {
  const { parent } = use;
  if (isOperation(parent, ...EQUALS, ...NOT_EQUALS)) return [parent.left === use ? parent.right : parent.left];
  if (ts.isCaseClause(parent)) return [parent.parent.parent.expression];
  if (ts.isElementAccessExpression(parent) && parent.expression === use) return [parent.argumentExpression];
  const own = callOf(accessOn(use) ?? use);
  if (own) return /^(test|exec|includes|has|get)$/.test(methodName(own) ?? '') ? own.arguments.slice(0, 1) : [];
  if (!ts.isCallExpression(parent)) return [];
  const receiver = receiverOf(parent);
  if (receiver && SEARCHES_RECEIVER.test(methodName(parent) ?? '')) return [receiver];
  if (/^assert\.(match|\w*[eE]qual)$/.test(parent.expression.getText())) return parent.arguments.slice(0, 1);
  const isExpectation = receiver && ts.isCallExpression(receiver) && keyOf(receiver.expression) === 'expect';
  return isExpectation && !/^toThrow/.test(methodName(parent) ?? '') ? receiver.arguments.slice(0, 1) : [];
}

function isConstantTable(literal: ts.Node): boolean {
  const { parent } = outermost(literal);
  return ts.isVariableDeclaration(parent) && ts.isSourceFile(parent.parent.parent.parent);
}

function haystacksOf(trace: Tracer, needle: ts.Node): ts.Node[] {
  const follow = (node: ts.Node): ts.Node[] => {
    // What goes into a constructor, or into an object that is no table of constants, is sent and not searched for.
    const { parent } = node;
    if (ts.isNewExpression(parent) || !ts.isExpression(node) || ts.isIdentifier(node)) return [node];
    return usesOf(trace, node, { entersLiterals: ts.isPropertyAssignment(parent) && isConstantTable(parent.parent) });
  };
  return [...closure([needle], (node) => follow(node).flatMap(carrierOf))].flatMap(follow).flatMap(haystacksAt);
}

/** What an expression turns into text, or joins with other text. */
function textPartsOf(node: ts.Node): ts.Node[] | undefined {
  if (ts.isTemplateExpression(node)) return node.templateSpans.map((span) => span.expression);
  if (isOperation(node, PlusToken)) return [node.left, node.right];
  if (!ts.isCallExpression(node)) return undefined;
  if (keyOf(node.expression) === 'String') return node.arguments.slice(0, 1);
  const name = methodName(node) ?? '';
  return name === 'toString' || KEEPS_TEXT.test(name) ? [receiverOf(node) as ts.Node] : undefined;
}

/** The object whose member `node` reads, by an access or by a pattern. */
function ownerOf(node: ts.Node, member: string): ts.Node | undefined {
  if (isAccess(node) && accessedName(node) === member) {
    const owner = unwrap(node.expression);
    return isAccess(owner) && accessedName(owner) === 'constructor' ? owner.expression : node.expression;
  }
  const isBound = ts.isBindingElement(node) && bindingKey(node) === member;
  return isBound && ts.isVariableDeclaration(node.parent.parent) ? node.parent.parent.initializer : undefined;
}

/** As in `error instanceof Error ? error.message : String(error)`. */
function isNoError(part: ts.Node): boolean {
  const choice = ts.findAncestor(part, ts.isConditionalExpression);
  const test = choice && part.pos >= choice.whenFalse.pos ? unwrap(choice.condition) : undefined;
  return test !== undefined && isOperation(test, InstanceOfKeyword) && keyOf(test.right) === 'Error';
}

/** The messages of the errors that the project throws in place of others, which may quote those. */
function rethrownTexts(trace: Tracer, error: ts.Node): ts.Node[] {
  return regionsOf(trace, error)
    .flatMap((region) => [...codeRunBy(trace, region)])
    .flatMap((part) => descendants(part, ts.isCatchClause))
    .flatMap((clause) => descendants(clause, ts.isThrowStatement))
    .flatMap(({ expression }) => (ts.isNewExpression(expression) ? [...(expression.arguments ?? [])] : []))
    .filter((argument) => textPartsOf(argument) ?? ownerOf(argument, 'message'));
}

function search(subproject: Subproject, needle: ts.Node, sought: Sought, haystack: ts.Node): Search {
  const { trace } = subproject;
  const errors: ts.Node[] = [];
  const quoted = new Set<ts.Node>();
  const isBridged = (error: ts.Node): boolean => /^(mcpA|a)sV1Error\d*\(/.test(error.getText());
  const origins = originsOf(trace, haystack, (node) => {
    const owner = ownerOf(node, sought === 'name' ? 'name' : 'message');
    if (owner) {
      if (isBridged(owner)) return [];
      if (sought !== 'prefix' && sought !== 'name' && !mayBeSdkError(subproject, owner)) return undefined;
      errors.push(owner);
      const texts = sought === 'name' ? [] : rethrownTexts(trace, owner);
      for (const text of texts) for (const part of [text, ...descendants(text, ts.isExpression)]) quoted.add(part);
      return texts;
    }
    const parts = textPartsOf(node)?.filter((part) => !isNoError(part) && !isBridged(part));
    const caught = parts?.filter((part) => regionsOf(trace, part).length > 0) ?? [];
    errors.push(...caught.filter((part) => sought === 'prefix' || mayBeSdkError(subproject, part)));
    // The other parts of a rethrown message say nothing about what is searched for.
    return parts?.filter((part) => !caught.includes(part) && (!quoted.has(part) || /message/i.test(part.getText())));
  });
  const isOwnText = (origin: ts.Node): boolean =>
    origin === haystack && errors.length > 0 ? true : ts.isLiteralExpression(origin);
  return { needle, sought, errors, otherOrigins: origins.filter((origin) => !isOwnText(origin)) };
}

function needlesIn(subproject: Subproject, source: Source, hadStatusInText: boolean): [ts.Node, Sought][] {
  const isLiteral = (node: ts.Node): node is Literal =>
    isText(node) || ts.isPrefixUnaryExpression(node) || ts.isPropertyAccessExpression(node) || ts.isIdentifier(node);
  return descendants(source.tree, isLiteral).flatMap((node): [ts.Node, Sought][] => {
    const sought = soughtBy(subproject, node, hadStatusInText);
    return sought ? [[node, sought]] : [];
  });
}

export function searchesForV1Text(subproject: Subproject): Search[] {
  if (!subproject.sharedFact(usesV1)) return [];
  const { documents, project, trace } = subproject;
  const hadStatusInText = subproject.isV1Before('1.24.0') && subproject.sharedFact(usesHttpClient);
  const hasOAuth = subproject.sharedFact(usesOAuthClient);
  const maySearch = (text: string): boolean =>
    MAY_SEARCH.test(text) ||
    (hasOAuth && /['"](Invalid|Server|Unauthorized|Access|Insufficient|Too|Temp|Unsupported)\w*Error['"]/.test(text)) ||
    (hadStatusInText && /['"`/(|][45](\d\d|0\[)|HTTP [45(\\]|HTTP ?['"]/i.test(text));
  return documents
    .filter(({ text }) => maySearch(text))
    .flatMap(({ path }) => project.source(path) ?? [])
    .flatMap((source) => needlesIn(subproject, source, hadStatusInText))
    .flatMap(([needle, sought]) => haystacksOf(trace, needle).map((it) => search(subproject, needle, sought, it)));
}
