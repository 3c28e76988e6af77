// The edits that repairs are made of.
import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Change } from '../../src/rule/rule.js';
import { type FunctionNode, hasModifier, takesAnyExpression } from '../../src/syntax/nodes.js';

export type TypeText = (file: FileContext) => string;

/** The codes by which the compiler says that a value does not fit its place. */
export const DOES_NOT_FIT = [2322, 2345, 2375, 2379, 2412, 2719, 2739, 2740, 2741, 2769, 4104];

export function castTo(node: ts.Node, type: TypeText): Change {
  const isSimple = ts.isLeftHandSideExpression(node) || ts.isAwaitExpression(node) || ts.isAsExpression(node);
  const key = ts.isShorthandPropertyAssignment(node.parent) ? `${node.getText()}: ` : '';
  const [open, close] =
    takesAnyExpression(node) || ts.isSpreadElement(node.parent) || ts.isAsExpression(node.parent)
      ? ['', '']
      : ['(', ')'];
  return [
    node,
    (file) => wrap(node, key + open + (isSimple ? '' : '('), `${isSimple ? '' : ')'} as ${type(file)}${close}`),
  ];
}

export function isAsync(fn: FunctionNode): boolean {
  return hasModifier(fn, ts.SyntaxKind.AsyncKeyword);
}

export function returnTypeOf(fn: FunctionNode, type: TypeText): Change {
  return [
    fn,
    (file) => {
      const annotation = isAsync(fn) ? `: Promise<${type(file)}>` : `: ${type(file)}`;
      const close = file.source.text.lastIndexOf(
        ')',
        (ts.isArrowFunction(fn) ? fn.equalsGreaterThanToken : (fn.body as ts.Node)).getStart() - 1,
      );
      return close >= fn.parameters.end
        ? replace({ start: close, end: close + 1 }, `)${annotation}`)
        : wrap(fn.parameters[0] as ts.Node, '(', `)${annotation}`);
    },
  ];
}
