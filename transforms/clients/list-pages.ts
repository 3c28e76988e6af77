import { ts } from 'ts-morph';
import { type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { LISTS } from '../../src/sdk/protocol.js';
import {
  accessedName,
  accessOn,
  bindingKey,
  contains,
  enclosingFunction,
  isUndefined,
  keyOf,
  unwrap,
} from '../../src/syntax/nodes.js';
import { isTestPath } from '../../src/syntax/source.js';
import { sdkCalls } from '../../src/trace/index.js';

/** The list methods that a test replaces, so that a call of `request()` would pass the fake by. */
function fakedLists({ documents }: Subproject): string[] {
  const tests = documents.filter(({ path }) => isTestPath(path));
  return Object.keys(LISTS).filter((name) =>
    tests.some(({ text }) =>
      new RegExp(`\\b${name}\\s*[:=][^=]|[{,]\\s*${name}\\s*[,}]|spyOn\\([^)]*['"]${name}['"]`).test(text),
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

/** Without the capability v2 gives an empty list where v1 threw, and says so on stdout. */
function mayLackCapability({ subproject, isTest }: FileContext, call: ts.CallExpression, name: string): boolean {
  if (name === 'listTools') return false;
  const guard = ts.findAncestor(
    call,
    (it) => ts.isTryStatement(it) && it.catchClause !== undefined && contains(it.tryBlock, call),
  );
  const isCaught =
    (guard && enclosingFunction(guard) === enclosingFunction(call)) ||
    /^(catch|then)$/.test(accessedName(accessOn(call) ?? call) ?? '');
  return (
    isCaught ||
    /\.rejects$/.test(call.parent.parent.getText()) ||
    (!isTest && subproject.fact(sdkSpecifiers).some((it) => it.includes('/server/stdio')))
  );
}

function convert(file: FileContext, call: ts.CallExpression, name: string, method: string): Report {
  const { layout, source } = file;
  const [params] = call.arguments;
  const isShorthand = params?.getText() === 'params';
  const rest: Part[] = !params || isUndefined(params) ? [] : [isShorthand ? ', ' : ', params: ', params];
  const request = layout.braces(`method: ${layout.string(method)}`, ...rest);
  const fix = [
    replace((call.expression as ts.PropertyAccessExpression).name, 'request'),
    replace(params ?? { start: call.end - 1, end: call.end }, ...request, params ? '' : ')'),
  ];
  const variable = ts.isAwaitExpression(call.parent) ? call.parent.parent : undefined;
  // In a loop the type of the page would depend on itself, through the cursor.
  if (source.isTypeScript && variable && ts.isVariableDeclaration(variable) && !variable.type && isInLoop(variable)) {
    fix.push(replace(variable.name, variable.name, `: ${file.imports.type(`L${name.slice(1)}Result`)}`));
  }
  return { at: call.expression, message: `${name}() fetches every page in v2`, fix };
}

export const listPages: Rule = {
  id: 'list-pages',
  summary: 'Fetch one page where the code does its own paging',
  details: `v2's \`listTools()\` and its siblings fetch every page, and give an empty list where the server lacks the capability.
\`request()\` does neither, so it takes their place where the code passes or reads a cursor, or would notice that failure.`,
  trigger: /\.list(Tools|Prompts|Resources|ResourceTemplates)\(/,
  *check(file): Iterable<Report> {
    for (const [name, method] of Object.entries(LISTS)) {
      for (const { call, v1 } of sdkCalls(file.trace, file.source, name, 'Client')) {
        if (!ts.isPropertyAccessExpression(call.expression) || call.arguments.some(ts.isSpreadElement)) continue;
        // On v2 already, a loop over the pages still ends with all of them.
        const isPaging = v1
          ? passesCursor(call) || readsCursor(file, call)
          : !isInLoop(call) && readsCursor(file, call);
        if (!isPaging && !(v1 && mayLackCapability(file, call, name))) continue;
        if (!file.subproject.fact(fakedLists).includes(name)) yield convert(file, call, name, method);
        else if (isPaging) {
          const advice = `A test fakes this method, so the call stays. For one page, write request({ method: '${method}', params }).`;
          yield {
            at: call.expression,
            message: `${name}() with no cursor fetches every page in v2`,
            advice,
            notice: true,
          };
        }
      }
    }
  },
};
