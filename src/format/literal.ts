// The value of a configuration module, as far as it can be had without running it.
import { ts } from 'ts-morph';
import { isOperation, keyOf, loadedSpecifier, numberOf, propertyValue, stringOf, unwrap } from '../syntax/nodes.js';
import { parse, Source } from '../syntax/source.js';

export class Unreadable extends Error {}

const KEYWORDS = new Map<ts.SyntaxKind, unknown>([
  [ts.SyntaxKind.TrueKeyword, true],
  [ts.SyntaxKind.FalseKeyword, false],
  [ts.SyntaxKind.NullKeyword, null],
]);

function exportedBy(statement: ts.Statement): ts.Node | undefined {
  if (ts.isExportAssignment(statement)) return statement.expression;
  const assignment = ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return assignment &&
    isOperation(assignment, ts.SyntaxKind.EqualsToken) &&
    assignment.left.getText() === 'module.exports'
    ? assignment.right
    : undefined;
}

/** Any other statement may change the object that is exported. */
function onlyDeclares(statement: ts.Statement): boolean {
  return (
    ts.isImportDeclaration(statement) ||
    ts.isVariableStatement(statement) ||
    (ts.isExpressionStatement(statement) && ts.isStringLiteral(statement.expression))
  );
}

/** `load` gives the value of another module. Throws `Unreadable` for anything that is computed. */
export function literalOf(text: string, load: (specifier: string) => unknown): unknown {
  const source = parse({ path: 'config.ts', text, isUtf8: true });
  if (!(source instanceof Source)) throw new Unreadable();

  const declared = (name: string): unknown => {
    for (const { parent } of source.named(name)) {
      if (ts.isImportClause(parent)) return load(stringOf(parent.parent.moduleSpecifier) ?? '');
      if (ts.isVariableDeclaration(parent) && keyOf(parent.name) === name) return evaluate(parent.initializer);
    }
    throw new Unreadable();
  };
  const entriesOf = (property: ts.ObjectLiteralElementLike): [string, unknown][] => {
    if (ts.isSpreadAssignment(property)) return Object.entries(evaluate(property.expression) ?? {});
    const [key, value] = [keyOf(property.name), propertyValue(property)];
    if (key === undefined) throw new Unreadable();
    // Plugins are never loaded, so the way in which they are named is all that counts.
    if (key === 'plugins' && ts.isArrayLiteralExpression(value))
      return [[key, value.elements.map((it) => it.getText())]];
    return [[key, evaluate(value)]];
  };
  const open = new Set<ts.Node>();
  const evaluate = (wrapped: ts.Node | undefined): unknown => {
    if (!wrapped || open.has(wrapped)) throw new Unreadable();
    open.add(wrapped);
    const value = evaluateBare(unwrap(wrapped));
    open.delete(wrapped);
    return value;
  };
  const evaluateBare = (node: ts.Node): unknown => {
    if (ts.isObjectLiteralExpression(node)) return Object.fromEntries(node.properties.flatMap(entriesOf));
    if (ts.isArrayLiteralExpression(node)) return node.elements.map(evaluate);
    if (ts.isIdentifier(node)) return declared(node.text);
    if (KEYWORDS.has(node.kind)) return KEYWORDS.get(node.kind);
    if (ts.isCallExpression(node) && node.expression.getText() === 'defineConfig') return evaluate(node.arguments[0]);
    const specifier = loadedSpecifier(node);
    const value = specifier ? load(specifier.text) : (stringOf(node) ?? numberOf(node));
    if (value === undefined) throw new Unreadable();
    return value;
  };

  const [statement, another] = source.tree.statements.filter((it) => !onlyDeclares(it));
  return evaluate(statement && !another ? exportedBy(statement) : undefined);
}
