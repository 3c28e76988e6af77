// The values that an argument of a zod call may have.
import { ts } from 'ts-morph';
import { originsOf } from '../../../src/rule/origins.js';
import {
  accessedName,
  EQUALS,
  FALLBACKS,
  isAccess,
  isFunction,
  isNegation,
  isOperation,
  keyOf,
  NOT_EQUALS,
  numberOf,
  propertyValue,
  returnedBy,
  stringOf,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';

/** A value of which only the type is known. */
export class Some {
  constructor(readonly type: string) {}
}

const { AsteriskToken, BarBarToken } = ts.SyntaxKind;
const KEYWORDS = new Map<ts.SyntaxKind, unknown>([
  [ts.SyntaxKind.TrueKeyword, true],
  [ts.SyntaxKind.FalseKeyword, false],
  [ts.SyntaxKind.NullKeyword, null],
]);
const GIVES_TEXT =
  /^(String|process\.cwd|(os\.)?(homedir|tmpdir)|(path\.)?(join|resolve)|.*\.(toISOString|toString))$/s;
const MAX_DEPTH = 8;

/** The left side of `??` or `||`, where being absent does no harm. */
function presentValues(trace: Tracer, fallback: ts.BinaryExpression, depth: number): unknown[] {
  const left = unwrap(fallback.left);
  if (isAccess(left) && left.expression.getText() === 'process.env') return [new Some('string')];
  const isParsed =
    ts.isCallExpression(left) && /^(Number|(Number\.)?parse(Int|Float))$/.test(left.expression.getText());
  if (isParsed && fallback.operatorToken.kind === BarBarToken) return [new Some('number')];
  return valuesOf(trace, left, depth + 1);
}

function valuesAt(trace: Tracer, node: ts.Node, depth: number): unknown[] {
  const one = (part: ts.Node): unknown => constantOf(trace, part, depth + 1);
  const literal = KEYWORDS.has(node.kind) ? KEYWORDS.get(node.kind) : (stringOf(node) ?? numberOf(node));
  if (literal !== undefined) return [literal];
  if (isOperation(node, ...FALLBACKS))
    return [...presentValues(trace, node, depth), ...valuesOf(trace, node.right, depth + 1)];
  if (isNegation(node) || isOperation(node, ...EQUALS, ...NOT_EQUALS)) return [true, false];
  if (isOperation(node, AsteriskToken)) {
    const [left, right] = [one(node.left), one(node.right)];
    return [typeof left === 'number' && typeof right === 'number' ? left * right : undefined];
  }
  if (ts.isArrayLiteralExpression(node)) return [node.elements.map(one)];
  if (ts.isObjectLiteralExpression(node)) {
    const isPlain = node.properties.every(({ name }) => keyOf(name) !== undefined);
    return [
      isPlain ? Object.fromEntries(node.properties.map((it) => [keyOf(it.name), one(propertyValue(it))])) : undefined,
    ];
  }
  if (isFunction(node)) return returnedBy(node).flatMap((it) => valuesOf(trace, it, depth + 1));
  if (ts.isTemplateExpression(node) || (ts.isCallExpression(node) && GIVES_TEXT.test(node.expression.getText())))
    return [new Some('string')];
  const [declared] = isAccess(node) ? nodesOf(trace.values(node.expression), ts.isEnumDeclaration) : [];
  const member = declared?.members.find(({ name }) => keyOf(name) === accessedName(node));
  if (member) return [member.initializer ? one(member.initializer) : new Some('number')];
  // What is left is known by its declared type, if at all.
  const typed = ts.isParameter(node) ? trace.declaration(node) : isAccess(node) ? trace.values(node) : [];
  const types = typed.map((it) => (it.kind === 'primitive' && it.type !== 'undefined' ? new Some(it.type) : undefined));
  return types.length > 0 ? types : [undefined];
}

/** `undefined` stands for itself and for a value that is not known. A function stands for what it returns. */
export function valuesOf(trace: Tracer, node: ts.Node, depth = 0): unknown[] {
  const inner = unwrap(node);
  if (depth > MAX_DEPTH) return [undefined];
  const origins = originsOf(trace, inner, (it) => (isOperation(it, ...FALLBACKS) ? [it] : undefined));
  const values = origins.flatMap((origin) => valuesAt(trace, origin, depth));
  return values.length > 0 ? values : [undefined];
}

/** Undefined unless there is just one. */
export function constantOf(trace: Tracer, node: ts.Node | undefined, depth = 0): unknown {
  const values = node ? valuesOf(trace, node, depth) : [];
  return values.length === 1 ? values[0] : undefined;
}
