import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import { originsOf } from '../../src/rule/origins.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperCall, helperIn } from '../../src/rule/shared-helpers.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  accessedName,
  bindingKey,
  callOf,
  contains,
  descendants,
  isAccess,
  isRepeatable,
  isUndefined,
  keyOf,
  methodName,
  propertyOf,
  propertyValue,
  receiverOf,
  stringOf,
  unwrap,
  withOwner,
} from '../../src/syntax/nodes.js';
import { declarationsOf, isReference, lookUp } from '../../src/syntax/scope.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import type { Tracer } from '../../src/trace/index.js';
import { usesV1 } from '../errors/requests.js';
import { CODE_OPTIONS, ISSUER_OF, REMEMBER_ISSUER, WITH_ISSUER } from './helpers.js';

const message = 'v2 needs the `iss` parameter of the OAuth callback as well as its `code`';

/** A place that hands the SDK an authorization code. */
interface Exchange {
  code: ts.Node;
  /** The options that hold it, unless it is the argument of `finishAuth()`. */
  options?: ts.ObjectLiteralExpression;
  /** Where the code is read from the callback. Undefined if not all of those places can be found. */
  reads?: CodeRead[];
}

interface CodeRead {
  node: ts.Node;
  /** The parameters of the callback. */
  query: ts.Node;
  /** The method that reads one of them, if they are no plain object. */
  getter?: string;
}

const EXCHANGES = /^typeof (auth|exchangeAuthorization)$/;

/** Whether the package gives one of those functions options of which we cannot tell where they were made. */
function exchangesUntraced({ sources, trace }: Subproject): boolean {
  const names = sources.flatMap((source) => [...source.named('auth'), ...source.named('exchangeAuthorization')]);
  return names.some((name) => {
    const call = callOf(withOwner(name));
    const options = call?.arguments[1];
    if (!call || !options || !trace.sdk(call.expression, EXCHANGES)?.v1) return false;
    return !originsOf(trace, options).every(ts.isObjectLiteralExpression);
  });
}

function codesIn(subproject: Subproject, source: Source): Exchange[] {
  const { trace } = subproject;
  const finishing = source.methodCalls('finishAuth').flatMap(({ expression, arguments: [code, iss] }) => {
    const callees = trace.values(expression);
    const isOwn = callees.some(({ kind }) => kind === 'node') && !callees.some(({ kind }) => kind === 'sdk');
    const isOnV2 = callees.some((it) => it.kind === 'sdk' && !it.v1);
    return code && !ts.isSpreadElement(code) && !iss && !isOwn && !isOnV2 ? { code } : [];
  });
  const passing = source.named('authorizationCode').flatMap(({ parent: property }) => {
    const options = property.parent;
    if (!ts.isObjectLiteralExpression(options) || propertyOf(options, 'authorizationCode') !== property) return [];
    const { uses, escapes } = trace.flow(options);
    const isPassed =
      uses.some(({ parent }) => ts.isCallExpression(parent) && trace.sdk(parent.expression, EXCHANGES)?.v1) ||
      (escapes.length > 0 && subproject.fact(exchangesUntraced));
    const code = propertyValue(property as ts.ObjectLiteralElementLike);
    return isPassed && !propertyOf(options, 'iss') ? { code, options } : [];
  });
  return [...finishing, ...passing];
}

/** Whether an object holds the query of a URL, and not, say, a body that some page has posted. */
function isQuery(trace: Tracer, node: ts.Node): boolean {
  return originsOf(trace, node).every((origin) => {
    if (ts.isBindingElement(origin)) return bindingKey(origin) === 'query';
    const isParsed = /^(Object\.fromEntries|(qs|querystring)\.parse)\(/.test(origin.getText());
    return isParsed || /^query(StringParameters)?$/.test(accessedName(origin) ?? methodName(origin) ?? '');
  });
}

function readAt(trace: Tracer, node: ts.Node): CodeRead | undefined {
  if (ts.isCallExpression(node) && stringOf(node.arguments[0]) === 'code') {
    const [query, getter = ''] = [receiverOf(node), methodName(node)];
    return query && /^(get|query)$/.test(getter) ? { node, query, getter } : undefined;
  }
  const isBound = ts.isBindingElement(node) && bindingKey(node) === 'code' && ts.isIdentifier(node.name);
  const holder = isBound && ts.isVariableDeclaration(node.parent.parent) ? node.parent.parent.initializer : undefined;
  const query = isAccess(node) && accessedName(node) === 'code' ? node.expression : holder;
  return query && isQuery(trace, query) ? { node, query } : undefined;
}

/** Whether reading the expression once more gives the same, with no other effect. */
function isPure(node: ts.Node): boolean {
  const calls = [node, ...descendants(node, ts.isExpression)].filter(
    (it) => ts.isCallExpression(it) || ts.isNewExpression(it) || ts.isAwaitExpression(it),
  );
  return calls.every((it) =>
    /^(new URL(SearchParams)?\(|url\.parse\(|Object\.fromEntries\(|[\w.]+\.query\(\))/.test(it.getText()),
  );
}

function exchangesOf(subproject: Subproject): Exchange[] {
  const { trace, sources } = subproject;
  const through = (node: ts.Node): ts.Node[] | undefined => {
    if (!ts.isCallExpression(node)) return undefined;
    if (keyOf(node.expression) === 'String') return node.arguments.slice(0, 1);
    if (/^(trim|toString|finally)$/.test(methodName(node) ?? '')) return [receiverOf(node) as ts.Node];
    const [list] = node.expression.getText() === 'Promise.race' ? node.arguments : [];
    return list && ts.isArrayLiteralExpression(list) ? [...list.elements] : undefined;
  };
  const isNoCode = (node: ts.Node): boolean =>
    ts.isLiteralExpression(node) ||
    isUndefined(node) ||
    node.kind === ts.SyntaxKind.NullKeyword ||
    /^new Promise(<\w+>)?\(\((_\w*, |\) =>)/.test(node.getText());
  const places = subproject.sharedFact(usesV1) ? sources.flatMap((source) => codesIn(subproject, source)) : [];
  return places.map((exchange) => {
    const { path } = sourceOf(exchange.code);
    const origins = originsOf(trace, exchange.code, through).filter(
      (it) => !isNoCode(it) && (isTestPath(path) || !isTestPath(sourceOf(it).path)),
    );
    const reads = origins.flatMap((origin) => readAt(trace, origin) ?? []);
    // The two ends must load the same copy of the module that carries the issuer from one to the other.
    const isNear = ({ node, query }: CodeRead): boolean =>
      isPure(query) &&
      subproject.project.packageOf(sourceOf(node).path) === subproject.project.packageOf(path) &&
      extensionOf(sourceOf(node).path) === extensionOf(path);
    return { ...exchange, reads: reads.length === origins.length && reads.every(isNear) ? reads : undefined };
  });
}

const extensionOf = (path: string): string | undefined => /\.([cm]?[jt]s)x?$/.exec(path)?.[1];

/** The read whose query is still in sight where the code is exchanged. */
function readInSight({ code, reads = [] }: Exchange): CodeRead | undefined {
  const [read, another] = reads;
  if (!read || another || sourceOf(read.node) !== sourceOf(code)) return undefined;
  const isSame = (name: ts.Identifier): boolean => {
    const [declaration] = declarationsOf(name);
    const isFixed =
      !declaration || ts.isParameter(declaration) || ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
    return Boolean(isFixed) && lookUp(name.text, code, 'value')[0] === declaration;
  };
  const block = ts.findAncestor(read.node, (it) => ts.isBlock(it) || ts.isSourceFile(it)) as ts.Node;
  const names = [read.query, ...descendants(read.query, isReference)].filter(isReference);
  return contains(block, code) && names.every(isSame) ? read : undefined;
}

function issuerIn({ layout }: FileContext, { query, getter }: CodeRead): string {
  // A cast of the query names only the keys that the project reads.
  const isCast = unwrap(query) !== query && !getter;
  const owner = isCast ? unwrap(query).getText() : query.getText();
  const dot = isAccess(query.parent) && query.parent.questionDotToken ? '?.' : '.';
  return `${owner}${dot}${getter ? `${getter}(${layout.string('iss')})` : 'iss'}`;
}

function passIssuer(file: FileContext, exchange: Exchange): Edit {
  const { code, options } = exchange;
  const { layout } = file;
  const read = readInSight(exchange);
  if (!read && !isRepeatable(code))
    return options
      ? replace(code.parent, '...', ...helperCall(file, CODE_OPTIONS, code))
      : replace(code, '...', ...helperCall(file, WITH_ISSUER, code));
  const given = read && issuerIn(file, read);
  const direct = read?.getter
    ? `${given}${read.getter === 'get' ? ' ?? undefined' : ''}`
    : `typeof ${given} === ${layout.string('string')} ? ${given} : undefined`;
  const iss = read ? direct : `${helperIn(file, ISSUER_OF)}(${unwrap(code).getText()})`;
  return options
    ? layout.appendProperties(options, [`iss: ${iss}`])
    : wrap(code, '', `,${layout.gapBefore(code)}${iss}`);
}

function remember(file: FileContext, read: CodeRead): Edit {
  const { layout } = file;
  const { node } = read;
  const [name, iss] = [helperIn(file, REMEMBER_ISSUER), issuerIn(file, read)];
  if (!ts.isBindingElement(node)) return wrap(node, `${name}(`, `, ${iss})`);
  const statement = ts.findAncestor(node, ts.isVariableStatement) as ts.Node;
  const lineBreak = layout.eol + layout.indentAt(statement);
  return wrap(statement, '', `${lineBreak}${name}(${node.name.getText()}, ${iss})${layout.semicolon}`);
}

function farReads(subproject: Subproject): CodeRead[] {
  const far = subproject.fact(exchangesOf).flatMap((it) => (readInSight(it) ? [] : (it.reads ?? [])));
  return [...new Map(far.map((read) => [read.node, read])).values()];
}

export const callbackIssuer: Rule = {
  id: 'callback-issuer',
  summary: 'Pass the `iss` of the OAuth callback along with its code',
  details: `\`finishAuth()\`, \`auth()\` and \`exchangeAuthorization()\` throw without it if the authorization server says that it sends one. Where the
code travels from the callback through promises, events or other functions, a small generated file carries the \`iss\` beside it.`,
  trigger: /\bfinishAuth\b/,
  alsoVisits: (subproject) => subproject.fact(farReads).map(({ node }) => sourceOf(node)),
  *check(file): Iterable<Report> {
    const { source, subproject, isTest } = file;
    const exchanges = subproject.fact(exchangesOf);
    for (const exchange of exchanges.filter(({ code }) => sourceOf(code) === source)) {
      const { code, reads } = exchange;
      if (reads?.length === 0 || (!reads && isTest)) continue;
      if (reads) yield { at: code, message, fix: [passIssuer(file, exchange)] };
      else
        yield {
          at: code,
          message:
            'v2 needs the `iss` parameter of the OAuth callback as well as its `code`, and mcp-migrate cannot find where this `code` is read',
          advice: `Read \`iss\` from the callback's URL too, and pass it here as ${exchange.options ? 'the option `iss`' : 'the second argument'}, which v1 ignores. Then run again.`,
          blocks: true,
        };
    }
    for (const read of subproject.fact(farReads))
      if (sourceOf(read.node) === source) yield { at: read.node, message, fix: [remember(file, read)] };
    const isPassed = exchanges.some(
      ({ code, options, reads }) => !options && reads?.length && sourceOf(code) !== source,
    );
    for (const call of isTest && isPassed ? source.methodCalls('toHaveBeenCalledWith') : []) {
      const [code, iss] = call.arguments;
      if (code && !iss && /^expect\([^)]*finishAuth\w*\)/i.test(call.getText()))
        yield { at: code, message, fix: [wrap(code, '', ', undefined')] };
    }
  },
};
