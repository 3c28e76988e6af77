// What an expression evaluates to.
import { ts } from 'ts-morph';
import {
  ASSIGNMENTS,
  accessedName,
  FALLBACKS,
  hasModifier,
  isAccess,
  isCast,
  isFunction,
  isOperation,
  isWrapper,
  numberOf,
} from '../syntax/nodes.js';
import { declarationsOf } from '../syntax/scope.js';
import { sourceOf } from '../syntax/source.js';
import { callValues, constructed } from './calls.js';
import { typedOr } from './declarations.js';
import { doubledBy } from './doubles.js';
import { baseClasses } from './members.js';
import { commonJsExportName, WHOLE_MODULE } from './symbols.js';
import type { Tracer } from './tracer.js';
import {
  BOOLEAN,
  deferred,
  isSettled,
  NO_BINDINGS,
  NUMBER,
  nodeValue,
  STRING,
  UNDEFINED,
  UNKNOWN,
  type Value,
} from './values.js';

const { SyntaxKind } = ts;

function thisValues(trace: Tracer, node: ts.Node): Value[] {
  const owner = ts.findAncestor(
    node,
    (it) => (isFunction(it) && !ts.isArrowFunction(it)) || ts.isPropertyDeclaration(it),
  );
  if (!owner) return [UNKNOWN];
  const { parent } = owner;
  if (ts.isClassLike(parent)) {
    const isStatic = hasModifier(owner, SyntaxKind.StaticKeyword);
    return [isStatic ? nodeValue(parent) : { kind: 'instance', node: parent, bindings: NO_BINDINGS }];
  }
  const [first] = (owner as ts.FunctionLikeDeclaration).parameters;
  if (first?.name.getText() === 'this') return trace.declaration(first);
  const literal = ts.isPropertyAssignment(parent) ? parent.parent : parent;
  return ts.isObjectLiteralExpression(literal) ? trace.shallow(literal) : [UNKNOWN];
}

function identifierValues(trace: Tracer, node: ts.Identifier): Value[] {
  if (node.text === 'undefined') return [UNDEFINED];
  const declarations = declarationsOf(node);
  if (declarations.length > 0) return declarations.flatMap((declaration) => trace.declaration(declaration));
  if (node.text === 'arguments') return [UNKNOWN];
  if (node.text === 'exports') return [{ kind: 'module', specifier: '', source: sourceOf(node) }];
  return [{ kind: 'external', module: 'global', path: `.${node.text}` }];
}

function binaryValues(trace: Tracer, node: ts.BinaryExpression): Value[] {
  const right = (): Value[] => trace.shallow(node.right);
  const { kind } = node.operatorToken;
  if (kind === SyntaxKind.EqualsToken || kind === SyntaxKind.CommaToken) return right();
  if (isOperation(node, ...FALLBACKS, ...ASSIGNMENTS))
    return [...trace.shallow(node.left).filter((it) => it !== UNDEFINED), ...right()];
  if (kind === SyntaxKind.AmpersandAmpersandToken) return [UNDEFINED, ...right()];
  // A sum can only be text or a number, and nothing here needs to tell a computed number from text.
  return [kind === SyntaxKind.PlusToken ? STRING : NUMBER];
}

export function expressionValues(trace: Tracer, node: ts.Node): Value[] {
  if (ts.isIdentifier(node)) return identifierValues(trace, node);
  if (isAccess(node)) {
    if (commonJsExportName(node) === WHOLE_MODULE) return [{ kind: 'module', specifier: '', source: sourceOf(node) }];
    const name = accessedName(node);
    const owner = trace.shallow(node.expression);
    const members = name === undefined ? trace.anyElement(owner) : trace.member(owner, name);
    return node.questionDotToken ? [...members, UNDEFINED] : members;
  }
  if (ts.isQualifiedName(node)) return trace.member(trace.shallow(node.left), node.right.text);
  if (ts.isCallExpression(node)) return callValues(trace, node);
  if (ts.isNewExpression(node))
    return trace.step(trace.shallow(node.expression), (value) => constructed(trace, value, node));
  if (isCast(node)) {
    const [typed, inner] = [trace.type(node.type), (): Value[] => trace.shallow(node.expression)];
    if (typed.length === 0) return inner();
    return isSettled(typed) ? typed : [...typed, deferred(inner)];
  }
  if (ts.isParenthesizedExpression(node)) return typedOr(trace, node, () => trace.shallow(node.expression));
  if (ts.isNonNullExpression(node)) return trace.shallow(node.expression).filter((value) => value !== UNDEFINED);
  if (isWrapper(node) || ts.isAwaitExpression(node) || ts.isExpressionWithTypeArguments(node))
    return trace.shallow(node.expression);
  if (ts.isConditionalExpression(node)) return [...trace.shallow(node.whenTrue), ...trace.shallow(node.whenFalse)];
  if (ts.isBinaryExpression(node)) return binaryValues(trace, node);
  if (ts.isObjectLiteralExpression(node)) return [nodeValue(node), ...doubledBy(trace, node)];
  if (
    ts.isFunctionLike(node) ||
    ts.isClassLike(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isLiteralExpression(node)
  ) {
    return [nodeValue(node)];
  }
  if (numberOf(node) !== undefined) return [nodeValue(node)];
  switch (node.kind) {
    case SyntaxKind.ThisKeyword:
      return thisValues(trace, node);
    case SyntaxKind.SuperKeyword: {
      const owner = ts.findAncestor(node, ts.isClassLike);
      const bases = owner ? baseClasses(trace, owner) : [];
      return ts.isCallExpression(node.parent) ? bases : trace.step(bases, (value) => constructed(trace, value));
    }
    case SyntaxKind.TemplateExpression:
    case SyntaxKind.TypeOfExpression:
      return [STRING];
    case SyntaxKind.TrueKeyword:
    case SyntaxKind.FalseKeyword:
    case SyntaxKind.PrefixUnaryExpression:
      return [BOOLEAN];
    case SyntaxKind.NullKeyword:
    case SyntaxKind.VoidExpression:
      return [UNDEFINED];
    default:
      return [UNKNOWN];
  }
}
