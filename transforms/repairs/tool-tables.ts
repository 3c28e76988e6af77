import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { TOOL_KEYS } from '../../src/sdk/protocol.js';
import { builtInto, hasContextualType, isConstAssertion } from '../../src/syntax/literal-types.js';
import {
  descendants,
  functionReturning,
  isCast,
  isFunction,
  isRepeatable,
  keyOf,
  propertyOf,
  propertyValue,
  returnedBy,
  unwrap,
} from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import { nodesOf, type Tracer } from '../../src/trace/index.js';
import { castTo, returnTypeOf } from './casts.js';
import { failingHandler, type Result, typedAt, waysAtBoundary } from './handler-results.js';

const SCHEMA_KEYS = ['inputSchema', 'outputSchema'];

/** Whether a type can be put on it with no complaint about a key too many. */
const isPlainTool = (node: ts.Node): boolean =>
  !ts.isObjectLiteralExpression(node) ||
  node.properties.every((it) => ts.isSpreadAssignment(it) || TOOL_KEYS.includes(keyOf(it.name) ?? ''));

/** Types a table or a single tool where it is declared. That also keeps the keys of one schema out of the type of the next. */
function annotation(trace: Tracer, tool: ts.Node, { handler }: Result): Change | undefined {
  const whole = builtInto(tool);
  const table = ts.isArrayLiteralExpression(tool.parent) ? tool.parent : undefined;
  const fn = functionReturning(whole);
  if (!(table?.elements ?? [tool]).every(isPlainTool)) return undefined;
  if (fn === handler) return returnTypeOf(fn, (file) => file.imports.type('ListToolsResult'));
  if (unwrap(whole) !== (table ?? tool)) return undefined;
  const type = (file: FileContext): string => file.imports.type('Tool') + (table ? '[]' : '');
  if (fn) return returnedBy(fn).length === 1 ? returnTypeOf(fn, type) : undefined;
  const { parent } = whole;
  if (!ts.isVariableDeclaration(parent) && !ts.isPropertyDeclaration(parent)) return undefined;
  const isReadInDetail = trace
    .uses(tool)
    .some(
      (use) => ts.isTypeQueryNode(use.parent) || /\.inputSchema\.\w+$/.test(use.parent.parent.getText().slice(-40)),
    );
  return isReadInDetail ? undefined : [parent, (file) => wrap(parent.name, '', `: ${type(file)}`)];
}

function copyOfFrozenTable(trace: Tracer, { returned }: Result): Change[] {
  const literal = unwrap(returned);
  const property = ts.isObjectLiteralExpression(literal) ? propertyOf(literal, 'tools') : undefined;
  const table = property && propertyValue(property);
  if (
    !table ||
    !isRepeatable(table) ||
    !nodesOf(trace.values(table), ts.isArrayLiteralExpression).some(({ parent }) => isConstAssertion(parent))
  )
    return [];
  return [[table, () => wrap(table, `${ts.isShorthandPropertyAssignment(property) ? 'tools: ' : ''}[...`, ']')]];
}

function changesFor(trace: Tracer, result: Result, inline: Set<ts.Node>): Change[] {
  const tools = typedAt(trace, result.values, 'tools.*');
  const literals = nodesOf(tools, ts.isObjectLiteralExpression);
  const changes = literals.flatMap((tool): Change[] => {
    const whole = builtInto(tool);
    const isAlone = !ts.isArrayLiteralExpression(tool.parent) || tool.parent.elements.length === 1;
    const isFrozen = isConstAssertion(whole.parent);
    if (!sourceOf(tool).isTypeScript || (!isFrozen && hasContextualType(whole, new Set()))) return [];
    const typeOf =
      (key: string) =>
      (file: FileContext): string =>
        `${file.imports.type('Tool')}[${file.layout.string(key)}]`;
    // `as const` makes lists read-only, which v2's type for JSON does not take.
    const thawed = SCHEMA_KEYS.flatMap((key): Change[] => {
      const property = propertyOf(tool, key);
      const node = property && propertyValue(property);
      if (!node || descendants(node, ts.isArrayLiteralExpression).length === 0) return [];
      if (isConstAssertion(node)) return [[node, (file) => replace(node.type, typeOf(key)(file))]];
      return isFrozen && !isCast(node) ? [castTo(node, typeOf(key))] : [];
    });
    if (isFrozen) return thawed;
    const schemas = SCHEMA_KEYS.flatMap((key) => {
      const property = propertyOf(tool, key);
      return property && !isCast(propertyValue(property)) ? { key, node: propertyValue(property) } : [];
    });
    const written = schemas.filter(
      ({ node }) => ts.isObjectLiteralExpression(node) && !node.properties.some(ts.isSpreadAssignment),
    );
    const computed = schemas.filter(
      (it) => !written.includes(it) && !trace.shallow(it.node).some(({ kind }) => kind === 'sdk'),
    );
    const fitsAlready = written.length === 0 || (isAlone && hasContextualType(whole, inline));
    const annotated = fitsAlready ? undefined : annotation(trace, tool, result);
    const casts = [...computed, ...(fitsAlready || annotated ? [] : written)].map(
      ({ key, node }): Change => castTo(node, typeOf(key)),
    );
    return [...(annotated ? [annotated] : []), ...casts, ...thawed];
  });
  return [...changes, ...copyOfFrozenTable(trace, result)];
}

/** More casts than this are noise beside one at the handler. */
const MAX_CASTS = 3;

export const toolTables: Rule = {
  id: 'tool-tables',
  summary: 'Give the tool list of a low-level server its type',
  details: `v2 holds the result of \`tools/list\` to its type, where \`type: 'object'\` must not widen to \`string\`. A table gets the type
    \`Tool[]\` where it is declared. A schema that is computed, or that sits beside keys of the project's own, gets a cast, and a list
    with many of those gets one at the handler.`,
  repair(node, error, file): Repair | undefined {
    const failing = failingHandler(node, error, file);
    if (failing?.method !== 'tools/list') return undefined;
    const changes = [
      ...new Map(failing.results.flatMap((it) => changesFor(file.trace, it, new Set([failing.argument])))),
    ];
    const isNeat = changes.filter(([it]) => ts.isExpression(it) && !isFunction(it)).length <= MAX_CASTS;
    const boundary = waysAtBoundary(failing);
    const ways = isNeat ? [changes, ...boundary] : [...boundary.slice(0, -1), changes, ...boundary.slice(-1)];
    return { at: failing.call, message: 'v2 checks the type of a tool list', ways };
  },
};
