// A server that other files import: they import its factory from now on.
import { ts } from 'ts-morph';
import { assignedTo, isAccess, keyOf, outermost } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { nodesIn } from '../../../src/syntax/statements.js';
import { commonJsExportName, WHOLE_MODULE } from '../../../src/trace/index.js';
import { isInTest, isServer } from '../find/connections.js';
import { importedVariable } from '../find/supply-chain.js';
import { declaredVariable, type Variable } from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { USED_ELSEWHERE } from './setup.js';

/** The `exports.name` or `module.exports` that `value` is assigned to. */
function exportTarget(value: ts.Node): ts.Node | undefined {
  const { parent } = outermost(value);
  const target =
    ts.isBinaryExpression(parent) && assignedTo(parent.left) === outermost(value) ? parent.left : undefined;
  return target && commonJsExportName(target) !== undefined ? target : undefined;
}

export function isExportReference(reference: ts.Node): boolean {
  const { parent } = reference;
  if (ts.isExportSpecifier(parent) || ts.isExportAssignment(parent)) return true;
  const isProperty = ts.isShorthandPropertyAssignment(parent) || ts.isPropertyAssignment(parent);
  return exportTarget(isProperty ? parent.parent : reference) !== undefined;
}

/** The imports of `variable` in code other than tests, and whether anything else may want the server itself. */
export function importersOf({ subproject }: Rewrite, variable: Variable): { bindings: Variable[]; isWanted: boolean } {
  const { project, trace } = subproject;
  const own = sourceOf(variable.declaration);
  const bindings: Variable[] = [];
  let isWanted = false;
  for (const source of project.importersOf(own)) {
    const found = nodesIn(source.tree)
      .filter(
        (it) =>
          ts.isImportSpecifier(it) || ts.isImportClause(it) || ts.isBindingElement(it) || ts.isVariableDeclaration(it),
      )
      .filter((it) => importedVariable(trace, it) === variable)
      .flatMap((it) => declaredVariable(it) ?? []);
    const member = source
      .accesses(variable.name)
      .find((it) => trace.values(it.expression).some((value) => value.kind === 'module') && isServer(trace, it));
    if (isInTest(source.tree)) isWanted ||= found.length > 0 || member !== undefined;
    else if (member) throw new Refusal(member, 'no-factory', USED_ELSEWHERE);
    else if (found[0] && !project.graph.importsOf(source.path).includes(own.path))
      throw new Refusal(
        found[0].declaration,
        'no-factory',
        'The server is imported through a file that exports it again',
      );
    else bindings.push(...found);
    isWanted ||= source.named(variable.name).some(({ parent }) => ts.isExportSpecifier(parent));
  }
  return { bindings, isWanted };
}

/** Exports the factory in place of the server, or beside it. */
export function exportFactory(rewrite: Rewrite, reference: ts.Node, factory: string, keepsServer: boolean): void {
  const { parent } = reference;
  const target = exportTarget(reference);
  const isWhole =
    ts.isExportAssignment(parent) ||
    (target
      ? commonJsExportName(target) === WHOLE_MODULE
      : ts.isExportSpecifier(parent) && parent.name.text === 'default');
  if (keepsServer && isWhole)
    throw new Refusal(reference, 'no-factory', 'The server is the default export, and other code needs it as it is');
  if (isWhole) rewrite.replace(reference, factory);
  else if (target && isAccess(target)) {
    const kept = keepsServer ? [parent, rewrite.layoutOf(parent).semicolon + rewrite.layoutOf(parent).eol] : [];
    rewrite.replace(parent, ...kept, target.expression, `.${factory} = ${factory}`);
  } else rewrite.replace(parent, ...(keepsServer ? [parent, ', '] : []), factory);
}

/** Imports the factory in place of the server, and returns its name here. */
export function importFactory(rewrite: Rewrite, declaration: ts.Node, exported: string, aliases: string[]): string {
  const local = rewrite.name(declaration.getSourceFile(), exported, ...aliases);
  if (ts.isImportSpecifier(declaration) || ts.isBindingElement(declaration)) {
    const imported = keyOf(declaration.propertyName) === 'default' ? 'default' : exported;
    const separator = ts.isImportSpecifier(declaration) ? ' as ' : ': ';
    rewrite.replaceInImport(declaration, local === imported ? local : imported + separator + local);
  } else rewrite.replace((declaration as ts.NamedDeclaration).name as ts.Node, local);
  return local;
}
