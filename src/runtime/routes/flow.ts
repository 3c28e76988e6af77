import { ts } from 'ts-morph';
import { ASSIGNMENTS, accessedName, isAccess, isFunction, isOperation, keyOf } from '../../syntax/nodes.js';
import { declarationsOf } from '../../syntax/scope.js';
import { sourceOf } from '../../syntax/source.js';
import type { Program } from '../program.js';

/** The places that use the name under which `node` is kept, or undefined if it is kept under none. */
export function usesOfHolder(program: Program, node: ts.Node): ts.Node[] | undefined {
  const { parent } = node;
  if (ts.isFunctionDeclaration(node)) return program.usesOf(node);
  if (ts.isVariableDeclaration(parent) && parent.initializer === node) return program.usesOf(parent);
  if (ts.isExportAssignment(parent)) return program.usesOfDefault(sourceOf(node));
  if (ts.isClassElement(node) && node.name) return program.usesOfMember(keyOf(node.name) ?? '', node);
  if (!isOperation(parent, ...ASSIGNMENTS) || parent.right !== node) return undefined;
  const { left } = parent;
  const others = (uses: ts.Node[]): ts.Node[] => uses.filter((it) => it !== left);
  if (ts.isIdentifier(left)) return others(declarationsOf(left).flatMap((it) => program.usesOf(it)));
  if (left.getText() === 'module.exports') return program.usesOfDefault(sourceOf(node));
  if (!isAccess(left)) return undefined;
  const name = accessedName(left) ?? '';
  const isExport = /^(module\.)?exports$/.test(left.expression.getText());
  return isExport ? program.usesOfExport(sourceOf(node), name) : others(program.usesOfMember(name, left));
}

/** What each caller passes for a parameter. */
export function argumentsFor(program: Program, parameter: ts.ParameterDeclaration): ts.Node[] {
  const { parent: fn } = parameter;
  const index = fn.parameters.indexOf(parameter);
  const uses = ts.isConstructorDeclaration(fn)
    ? program.usesOf(fn.parent)
    : isFunction(fn) && usesOfHolder(program, fn);
  return (uses || []).flatMap((use) => {
    const call = use.parent;
    const isCalled = (ts.isCallExpression(call) || ts.isNewExpression(call)) && call.expression === use;
    return (isCalled && call.arguments?.[index]) || [];
  });
}
