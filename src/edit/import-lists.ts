// The statements that take a list of names from a module, in one form whatever their syntax.
import { ts } from 'ts-morph';
import { bindingKey, loadedSpecifier } from '../syntax/nodes.js';
import type { Source } from '../syntax/source.js';
import type { Comments, Layout } from './layout.js';

export interface Binding extends Comments {
  from: string;
  imported: string;
  local: string;
  /** Whether it has a `type` of its own. */
  isType: boolean;
  node?: ts.ImportSpecifier | ts.ExportSpecifier | ts.BindingElement;
}

export interface ImportList {
  node: ts.Statement;
  /** What stands before the braces, such as `import type` or `const`. */
  head: string;
  form: 'import' | 'export' | 'require' | 'await import';
  specifier: ts.StringLiteralLike;
  braces: ts.NamedImports | ts.NamedExports | ts.ObjectBindingPattern;
  bindings: Binding[];
}

const lists = new WeakMap<ts.Node, ImportList | undefined>();

function partsOf(node: ts.Statement): Pick<ImportList, 'form' | 'specifier' | 'braces'> | undefined {
  if (ts.isImportDeclaration(node)) {
    const braces = node.importClause?.name ? undefined : node.importClause?.namedBindings;
    return braces && ts.isNamedImports(braces)
      ? { form: 'import', specifier: node.moduleSpecifier as ts.StringLiteral, braces }
      : undefined;
  }
  if (ts.isExportDeclaration(node)) {
    const { exportClause: braces, moduleSpecifier } = node;
    return moduleSpecifier && braces && ts.isNamedExports(braces)
      ? { form: 'export', specifier: moduleSpecifier as ts.StringLiteral, braces }
      : undefined;
  }
  const [variable, another] = ts.isVariableStatement(node) && !node.modifiers ? node.declarationList.declarations : [];
  if (!variable?.initializer || another || variable.type || !ts.isObjectBindingPattern(variable.name)) return undefined;
  const { initializer, name: braces } = variable;
  const isAwaited = ts.isAwaitExpression(initializer);
  const specifier = loadedSpecifier(isAwaited ? initializer.expression : initializer);
  const isPlain = braces.elements.every(
    (it) => ts.isIdentifier(it.name) && !it.initializer && bindingKey(it) !== undefined,
  );
  return specifier && isPlain ? { form: isAwaited ? 'await import' : 'require', specifier, braces } : undefined;
}

function readList(node: ts.Statement, source: Source, layout: Layout): ImportList | undefined {
  const parts = partsOf(node);
  if (!parts) return undefined;
  const { braces, specifier } = parts;
  const comments = layout.commentsAround(braces, braces.elements);
  const bindings = braces.elements.map(
    (element, index): Binding => ({
      from: specifier.text,
      imported: ((element.propertyName ?? element.name) as ts.Identifier).text,
      local: (element.name as ts.Identifier).text,
      isType: !ts.isBindingElement(element) && element.isTypeOnly,
      node: element,
      above: [...(comments[index]?.above ?? []), ...layout.commentsIn({ start: element.getStart(), end: element.end })],
      behind: comments[index]?.behind ?? [],
    }),
  );
  return { node, ...parts, head: source.text.slice(node.getStart(), braces.getStart()).trim(), bindings };
}

export function importListOf(node: ts.Statement, source: Source, layout: Layout): ImportList | undefined {
  if (!lists.has(node)) lists.set(node, readList(node, source, layout));
  return lists.get(node);
}

export interface ListStyle {
  head: string;
  form: ImportList['form'];
  indent: string;
  wasMultiline: boolean;
}

export function printList(
  { head, form, indent, wasMultiline }: ListStyle,
  from: string,
  bindings: Binding[],
  layout: Layout,
): string {
  const isPattern = form === 'require' || form === 'await import';
  const names = bindings.map(({ imported, local, isType }) => {
    const name = imported === local ? local : `${imported}${isPattern ? ':' : ' as'} ${local}`;
    return isType && !head.endsWith('type') ? `type ${name}` : name;
  });
  const tail = (isPattern ? ` = ${form}(${layout.string(from)})` : ` from ${layout.string(from)}`) + layout.semicolon;
  const oneLine = `${head} ${layout.braces(names.join(', ')).join('')}${tail}`;
  const hasComments = bindings.some(({ above, behind }) => above.length + behind.length > 0);
  const isLong = (indent + oneLine).length > (wasMultiline ? Math.min(layout.width, 100) : layout.width);
  if (!hasComments && (!isLong || names.length < 2)) return oneLine;
  const lines = bindings.flatMap(({ above, behind }, index) => [
    ...above,
    ...(behind.length > 0 ? [`${names[index]}, ${behind[0]}`, ...behind.slice(1)] : [`${names[index]},`]),
  ]);
  const lineBreak = layout.eol + indent;
  return `${head} {${lines.map((line) => lineBreak + layout.step + line).join('')}${lineBreak}}${tail}`;
}
