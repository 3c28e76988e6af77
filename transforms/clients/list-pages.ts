import { ts } from 'ts-morph';
import { type Edit, type Part, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperIn, type SharedHelper } from '../../src/rule/shared-helpers.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { LISTS } from '../../src/sdk/protocol.js';
import {
  accessedName,
  accessOn,
  bindingKey,
  callOf,
  contains,
  enclosingFunction,
  FALLBACKS,
  isOperation,
  isUndefined,
  keyOf,
  methodName,
  outermost,
  receiverOf,
  unwrap,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath } from '../../src/syntax/source.js';
import { guardsAt, sdkCalls } from '../../src/trace/index.js';
import { ASK_FOR_LIST, LIST_TOOLS_PAGE } from './helpers.js';
import { constructionsOf, settingsOf } from './transports.js';

/** The list methods that a test replaces, so that a call of `request()` would pass the fake by. */
function fakedLists({ documents }: Subproject): string[] {
  const tests = documents.filter(({ path }) => isTestPath(path));
  return Object.keys(LISTS).filter((name) =>
    tests.some(({ text }) =>
      new RegExp(
        `\\b${name}(\\s*[:=][^=]|\\)?\\.mock| as\\b)|mock\\(['"][^'"]*client/index(\\.js)?['"]\\)|[{,]\\s*${name}\\s*[,}]|spyOn\\([^)]*['"]${name}['"]`,
      ).test(text),
    ),
  );
}

function passesCursor({ arguments: [params] }: ts.CallExpression): boolean {
  if (!params || isUndefined(params)) return false;
  const literal = unwrap(params);
  return (
    !ts.isObjectLiteralExpression(literal) || literal.properties.some((it) => (keyOf(it.name) ?? 'cursor') === 'cursor')
  );
}

function readsCursor({ trace }: FileContext, call: ts.CallExpression): boolean {
  return trace
    .uses(call)
    .some((use) =>
      ts.isObjectBindingPattern(use)
        ? use.elements.some((it) => bindingKey(it) === 'nextCursor')
        : accessedName(accessOn(use) ?? use) === 'nextCursor',
    );
}

const isInLoop = (node: ts.Node): boolean =>
  ts.findAncestor(node, (it) => ts.isIterationStatement(it, false)) !== undefined;

/** Whether the call is in a loop that only gathers the items of every page, and so ends the same with one large page. */
function gathersAll({ trace }: FileContext, call: ts.CallExpression): boolean {
  const loop = ts.findAncestor(call, (it) => ts.isIterationStatement(it, false));
  if (
    !loop ||
    enclosingFunction(loop) !== enclosingFunction(call) ||
    /\+\+|--|[+-]=|\.length\s*[<>]/.test(loop.getText())
  )
    return false;
  const isGathered = (items: ts.Node): boolean => {
    const { parent } = outermost(items);
    const chained = callOf(accessOn(items) ?? items);
    if (isOperation(parent, ...FALLBACKS)) return isGathered(parent);
    if (chained && /^(map|filter|flatMap)$/.test(methodName(chained) ?? '')) return isGathered(chained);
    if (chained) return methodName(chained) === 'forEach';
    return ts.isSpreadElement(parent) || ts.isForOfStatement(parent) || methodName(parent) === 'concat';
  };
  const { uses: results, escapes } = trace.flow(call);
  const reads = results.flatMap((use): [string | undefined, ts.Node[]][] => {
    if (ts.isObjectBindingPattern(use)) return use.elements.map((it) => [bindingKey(it), referencesTo(it)]);
    const access = accessOn(use);
    const isNamed = ts.isAwaitExpression(use.parent) || ts.isVariableDeclaration(use.parent);
    return access ? [[accessedName(access), [access]]] : isNamed ? [] : [[undefined, []]];
  });
  return (
    escapes.length === 0 &&
    reads.some(([key]) => key === 'nextCursor') &&
    reads.every(([key, uses]) => key === 'nextCursor' || (key !== undefined && uses.every(isGathered)))
  );
}

/** A client that is given the id of a session skips the handshake, and so never learns the capabilities. */
function resumesSessions({ sources, trace }: Subproject): boolean {
  return sources
    .flatMap((source) => constructionsOf(trace, source, ['StreamableHTTPClientTransport']))
    .some((made) => settingsOf(trace, made.arguments?.slice(1) ?? [], /^sessionId$/).values.length > 0);
}

function checksOutput(subproject: Subproject): boolean {
  return !subproject.isV1Before('1.12.0') && subproject.sources.some((it) => it.methodCalls('callTool').length > 0);
}

/** Without the capability v2 gives an empty list where v1 asked, and says so on stdout. */
function mayLackCapability({ subproject, isTest }: FileContext, call: ts.CallExpression, method: string): boolean {
  const declared = new RegExp(`cap\\w*(\\(\\))?\\??\\.${method.split('/')[0]}\\b`, 'i');
  if (guardsAt(call).some(({ test, isSure }) => isSure && declared.test(test.getText()))) return false;
  if (subproject.fact(resumesSessions)) return true;
  if (!isTest && subproject.fact(sdkSpecifiers).some((it) => it.includes('/server/stdio'))) return true;
  const guard = ts.findAncestor(
    call,
    (it) => ts.isTryStatement(it) && it.catchClause !== undefined && contains(it.tryBlock, call),
  );
  const chained = callOf(accessOn(call) ?? call);
  const isChained = chained && chained.arguments.length === (methodName(chained) === 'catch' ? 1 : 2);
  const isSettled = ts.isArrayLiteralExpression(call.parent) && methodName(call.parent.parent) === 'allSettled';
  const catcher = isChained
    ? chained
    : guard && enclosingFunction(guard) === enclosingFunction(call)
      ? guard
      : undefined;
  // Nearly every server has tools, so a catch around that call is about the capability only if it says so.
  if (method === 'tools/list') return /MethodNotFound|32601|Method not found/i.test(catcher?.getText() ?? '');
  return catcher !== undefined || isSettled || /\.rejects$/.test(call.parent.parent.getText());
}

/** In a loop the type of the page would depend on itself, through the cursor. */
function pageType(file: FileContext, call: ts.CallExpression, name: string): Edit[] {
  const variable = ts.isAwaitExpression(call.parent) ? call.parent.parent : undefined;
  if (!file.source.isTypeScript || !variable || !ts.isVariableDeclaration(variable) || variable.type) return [];
  return isInLoop(variable) ? [wrap(variable.name, '', `: ${file.imports.type(`L${name.slice(1)}Result`)}`)] : [];
}

function throughHelper(file: FileContext, call: ts.CallExpression, helper: SharedHelper): Edit[] {
  const { expression: client } = call.expression as ts.PropertyAccessExpression;
  const head = { start: call.getStart(), end: call.arguments.pos };
  return [replace(head, `${helperIn(file, helper)}(`, client, call.arguments.length > 0 ? ', ' : '')];
}

function asRequest({ layout }: FileContext, call: ts.CallExpression, method: string): Edit[] {
  const [params] = call.arguments;
  const isShorthand = params?.getText() === 'params';
  const rest: Part[] = !params || isUndefined(params) ? [] : [isShorthand ? ', ' : ', params: ', params];
  const request = layout.braces(`method: ${layout.string(method)}`, ...rest);
  return [
    replace((call.expression as ts.PropertyAccessExpression).name, 'request'),
    replace(params ?? { start: call.end - 1, end: call.end }, ...request, params ? '' : ')'),
  ];
}

function reportOn(file: FileContext, call: ts.CallExpression, name: string, v1: boolean): Report | undefined {
  const { subproject } = file;
  const [at, method] = [call.expression, LISTS[name] as string];
  const seesPages = v1 ? passesCursor(call) || readsCursor(file, call) : !isInLoop(call) && readsCursor(file, call);
  const isPaging = seesPages && !gathersAll(file, call);
  const isFaked = subproject.fact(fakedLists).includes(name);
  const keepsSchemas = name === 'listTools' && subproject.fact(checksOutput);
  // A helper cannot stand in for `client?.listTools()` or for `super.listTools()`.
  const takesHelper = !ts.isOptionalChain(call) && receiverOf(call)?.kind !== ts.SyntaxKind.SuperKeyword;
  const rewritten = (helper: SharedHelper | undefined): Edit[] => [
    ...(helper && takesHelper ? throughHelper(file, call, helper) : asRequest(file, call, method)),
    ...pageType(file, call, name),
  ];
  if (isPaging && !isFaked)
    return {
      at,
      message: `${name}() fetches every page in v2`,
      fix: rewritten(keepsSchemas && v1 ? LIST_TOOLS_PAGE : undefined),
    };
  if (v1 && mayLackCapability(file, call, method) && (takesHelper || !isFaked))
    return {
      at,
      message: `In v2, ${name}() gives an empty list without asking if the server has not declared the capability`,
      fix: rewritten(isFaked || keepsSchemas ? ASK_FOR_LIST.get(name) : undefined),
    };
  const advice = `A test fakes this method, so the call stays. For one page, write request({ method: '${method}', params }).`;
  return isPaging && v1
    ? { at, message: `${name}() with no cursor fetches every page in v2`, advice, notice: true }
    : undefined;
}

export const listPages: Rule = {
  id: 'list-pages',
  summary: 'Keep list calls fetching one page, and asking the server, where the code depends on it',
  details: `v2's \`listTools()\` and its siblings fetch every page, and give an empty list where the server has not declared the capability, as on
a resumed session. \`request()\` does neither. It passes by mocks and records no output schemas, so where those matter a small function
picks between the two. A loop that only gathers all pages stays as it is.`,
  trigger: /\.list(Tools|Prompts|Resources|ResourceTemplates)\(/,
  *check(file): Iterable<Report> {
    for (const name of Object.keys(LISTS)) {
      for (const { call, v1 } of sdkCalls(file.trace, file.source, name, 'Client')) {
        if (!ts.isPropertyAccessExpression(call.expression) || call.arguments.some(ts.isSpreadElement)) continue;
        const report = reportOn(file, call, name, v1);
        if (report) yield report;
      }
    }
  },
};
