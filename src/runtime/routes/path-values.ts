import { ts } from 'ts-morph';
import { accessedName, FALLBACKS, isAccess, isOperation, keyOf, unwrap } from '../../syntax/nodes.js';
import type { Program } from '../program.js';
import { argumentsFor } from './flow.js';

const DEEPEST = 8;

/** The strings that an expression may be, as far as the source and the server's environment tell. */
export class PathValues {
  constructor(
    private readonly program: Program,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  of(wrapped: ts.Node | undefined, depth = 0): string[] {
    if (!wrapped || depth > DEEPEST) return [];
    const node = unwrap(wrapped);
    const ofAll = (nodes: readonly ts.Node[]): string[] => [...new Set(nodes.flatMap((it) => this.of(it, depth + 1)))];
    const joined = (parts: string[][]): string[] =>
      parts.reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)), ['']);
    if (ts.isStringLiteralLike(node)) return [node.text];
    if (ts.isArrayLiteralExpression(node)) return ofAll(node.elements);
    if (ts.isConditionalExpression(node)) return ofAll([node.whenTrue, node.whenFalse]);
    if (ts.isTemplateExpression(node)) {
      const spans = node.templateSpans.flatMap((span) => [ofAll([span.expression]), [span.literal.text]]);
      return joined([[node.head.text], ...spans]);
    }
    if (ts.isBinaryExpression(node)) {
      const [left, right] = [ofAll([node.left]), ofAll([node.right])];
      if (node.operatorToken.kind === ts.SyntaxKind.PlusToken) return joined([left, right]);
      return isOperation(node, ...FALLBACKS) ? (left.length > 0 ? left : right) : [];
    }
    if (ts.isIdentifier(node)) return ofAll(this.program.declarationsOf(node).flatMap((it) => this.givenTo(it)));
    if (!isAccess(node)) return [];
    const name = accessedName(node) ?? '';
    if (node.expression.getText() === 'process.env') return this.env[name] ? [this.env[name]] : [];
    const members = this.program.members(name).filter((it) => this.program.usesOfMember(name, it).includes(node));
    return ofAll(members.flatMap((it) => this.givenTo(it)));
  }

  private givenTo(declaration: ts.Node): ts.Node[] {
    if (ts.isShorthandPropertyAssignment(declaration)) return [declaration.name];
    const { initializer, name } = declaration as ts.VariableDeclaration;
    const passed = ts.isParameter(declaration) && keyOf(name) ? argumentsFor(this.program, declaration) : [];
    return [...passed, ...(initializer ? [initializer] : [])];
  }
}
