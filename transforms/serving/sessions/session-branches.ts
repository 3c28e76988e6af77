// Takes the branches on sessions out of a route, so that one straight path is left.
import { ts } from 'ts-morph';
import { contains, isFunction, isInvocation, isOperation, keyOf, numberOf, unwrap } from '../../../src/syntax/nodes.js';
import {
  ancestorsOf,
  calleeName,
  exits,
  isWithin,
  itemsOf,
  nodesIn,
  statementsOf,
  targetOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { readsSessionHeader } from '../audit/session-signs.js';
import { callsOf } from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import type { Bookkeeping } from './bookkeeping.js';
import { type Path, SessionConditions } from './session-conditions.js';

const OTHER_METHOD = /\b(GET|DELETE)\b/;

/** Whether only requests other than POST get to `node`. The handler answers those with 405, whoever sends them. */
export function isNeverPost(trace: Tracer, node: ts.Node, seen = new Set<ts.Node>()): boolean {
  const says = (condition: ts.Node): boolean => {
    const test = unwrap(condition);
    if (isOperation(test, ts.SyntaxKind.BarBarToken)) return says(test.left) && says(test.right);
    if (isOperation(test, ts.SyntaxKind.AmpersandAmpersandToken)) return says(test.left) || says(test.right);
    return OTHER_METHOD.test(test.getText()) && !/POST|!/.test(test.getText());
  };
  const isPostTest = (test: ts.Node): boolean => /^[\w.]+ ===? .POST.$/.test(test.getText());
  return [node, ...ancestorsOf(node)].some((it) => {
    const { parent } = it;
    const earlier = ((parent && itemsOf(parent)) ?? []).filter((item) => item.end <= it.pos).filter(ts.isIfStatement);
    if (
      earlier.some(({ expression, thenStatement }) => isPostTest(expression) && statementsOf(thenStatement).some(exits))
    )
      return true;
    if (parent && ts.isIfStatement(parent))
      return parent.thenStatement === it
        ? says(parent.expression)
        : parent.elseStatement === it && isPostTest(parent.expression);
    if (ts.isCaseClause(it)) return says(it.expression);
    if (!isFunction(it) || seen.has(it)) return false;
    seen.add(it);
    if (/^(GET|DELETE)$/.test(keyOf(it.name ?? (parent as ts.VariableDeclaration).name) ?? '')) return true;
    const mounts = trace.uses(it).flatMap((use) => {
      const owner = ts.isPropertyAssignment(use.parent) ? use.parent.parent : use.parent;
      if (ts.isObjectLiteralExpression(owner))
        return owner.properties.some((property) => keyOf(property.name) === 'method' && says(property));
      if (!ts.isCallExpression(owner) || owner.expression === use) return [];
      return (
        /^(get|delete)$/.test(calleeName(owner)) ||
        owner.arguments.slice(0, 1).some((first) => first !== use && says(first))
      );
    });
    const calls = callsOf(trace, it).map((call) => isNeverPost(trace, call, seen));
    return mounts.length + calls.length > 0 && [...mounts, ...calls].every(Boolean);
  });
}

export class SessionBranches {
  /** The statements that ran only for a new session, and now run for every request. */
  readonly opening: ts.Node[] = [];
  /** The conditions that were decided. */
  readonly conditions: ts.Node[] = [];
  private readonly dropped: (readonly ts.Node[])[] = [];
  private readonly decider: SessionConditions;
  private readonly serving: ts.CallExpression[];
  private readonly trace: Tracer;

  constructor(
    private readonly rewrite: Rewrite,
    private readonly bookkeeping: Bookkeeping,
  ) {
    this.trace = rewrite.subproject.trace;
    this.decider = new SessionConditions(this.trace, bookkeeping);
    this.serving = bookkeeping.servingCalls;
  }

  straighten(routes: Iterable<ts.Node>): void {
    for (const route of routes) this.descend(route, undefined);
    const kept = [...routes].flatMap(nodesIn).filter((it) => ts.isStatement(it) && !this.rewrite.isGone(it));
    const texts = new Set(kept.map((it) => it.getText()));
    for (const branch of this.dropped) this.assertDisposable(branch, texts);
    const shared = new Set(this.dropped.flat().map((it) => it.getText()));
    this.opening.splice(0, Infinity, ...this.opening.filter((it) => !shared.has(it.getText())));
  }

  /** Whether a variable holds nothing but the session id, or the answer to a question about it. */
  isAboutSessions({ name, initializer }: ts.VariableDeclaration): boolean {
    if (!ts.isIdentifier(name)) return name.elements.every((it) => readsSessionHeader(this.trace, it));
    return initializer !== undefined && this.decider.decide(initializer, 'opening') !== undefined;
  }

  private opens(node: ts.Node): boolean {
    return this.bookkeeping.openings.some((it) => contains(node, it));
  }

  private descend(node: ts.Node, path: Path | undefined): void {
    const items = itemsOf(node);
    const chooses = ts.isConditionalExpression(node) && this.serving.some((call) => contains(node, call));
    const truth = chooses && path ? this.decider.decide(node.condition, path) : undefined;
    if (chooses && truth !== undefined) {
      this.conditions.push(node.condition);
      this.dropped.push([truth ? node.whenFalse : node.whenTrue]);
      this.rewrite.choose(node, truth ? node.whenTrue : node.whenFalse);
    } else if (items) this.fold(items, path, false);
    else if (ts.isIfStatement(node))
      for (const branch of [node.thenStatement, node.elseStatement]) this.fold(statementsOf(branch), path, false);
    else ts.forEachChild(node, (child) => this.descend(child, path));
  }

  /** Returns the path after the statements, or `left` if they are sure to leave the function. */
  private fold(items: readonly ts.Node[], given: Path | undefined, isOnlyForNew: boolean): Path | 'left' | undefined {
    const { rewrite } = this;
    const [first] = items;
    let path = items.some((it) => this.opens(it))
      ? 'opening'
      : first && given !== 'opened' && isNeverPost(this.trace, first)
        ? 'known'
        : given;
    let isNew = isOnlyForNew;
    for (const [index, item] of items.entries()) {
      if (path === 'opening' && !items.slice(index).some((it) => this.opens(it)) && isNeverPost(this.trace, item))
        path = 'known';
      const truth = path && ts.isIfStatement(item) ? this.decider.decide(item.expression, path) : undefined;
      let hasLeft = exits(item);
      if (truth === undefined || !ts.isIfStatement(item)) {
        if (isNew) this.opening.push(item);
        this.descend(item, path);
        if (this.opens(item) && !ts.isIfStatement(item) && !ts.isSwitchStatement(item)) path = 'opened';
      } else {
        const [kept, dead] = (
          truth ? [item.thenStatement, item.elseStatement] : [item.elseStatement, item.thenStatement]
        ).map(statementsOf) as [ts.Node[], ts.Node[]];
        this.conditions.push(item.expression);
        this.dropped.push(dead);
        rewrite.actions.set(item, { kind: 'unwrap', kept });
        const after = this.fold(kept, path, path !== 'known');
        hasLeft = after === 'left';
        if (after !== 'left') path = after;
        isNew ||= path !== 'known' && dead.some(exits) && this.serving.some((call) => isWithin(call, dead));
      }
      if (!hasLeft) continue;
      const rest = exits(item) ? [] : items.slice(index + 1).filter((it) => !ts.isFunctionDeclaration(it));
      for (const dead of rest) rewrite.drop(dead);
      this.dropped.push(rest);
      return 'left';
    }
    return path;
  }

  /** A branch may go if it turns a request away for its session, or does nothing but serve it. */
  private assertDisposable(branch: readonly ts.Node[], keptTexts: Set<string>): void {
    const nodes = branch.flatMap(nodesIn);
    const isRejection =
      (nodes.some((it) => /^[45]\d\d$/.test(String(numberOf(it)))) || branch.some(ts.isThrowStatement)) &&
      !this.serving.some((call) => isWithin(call, branch)) &&
      !nodes.some(
        (it) =>
          ts.isIfStatement(it) ||
          (isInvocation(it) && calleeName(it) === 'next') ||
          (targetOf(it) && !/status|body/.test(targetOf(it)?.getText() ?? '')),
      );
    for (const statement of isRejection ? [] : branch) {
      const expression =
        ts.isExpressionStatement(statement) || ts.isReturnStatement(statement) ? statement.expression : undefined;
      const isPlain = ts.isReturnStatement(statement) && (!expression || ts.isIdentifier(expression));
      if (isPlain || keptTexts.has(statement.getText()) || this.bookkeeping.isInert(statement)) continue;
      if (expression && this.serving.some((call) => withoutAwait(expression) === call)) continue;
      if (
        ts.isIfStatement(statement) &&
        (['opening', 'known'] as const).some((it) => this.decider.decide(statement.expression, it) !== undefined)
      ) {
        for (const inner of [statement.thenStatement, statement.elseStatement])
          this.assertDisposable(statementsOf(inner), keptTexts);
      } else if (ts.isTryStatement(statement) && !statement.finallyBlock)
        this.assertDisposable(statement.tryBlock.statements, keptTexts);
      else if (!endsSession(statement))
        throw new Refusal(statement, 'route-shape', 'This is done for the requests of a session');
    }
  }
}

/** The empty answer to a DELETE. */
function endsSession(statement: ts.Node): boolean {
  return /^(return )?\w+\.(sendStatus|status|writeHead|code)\(20[04]\)(\.(end|send)\(\))?;?$/.test(statement.getText());
}
