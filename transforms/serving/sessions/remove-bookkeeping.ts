// Removes the transports of one connection from the routes, with everything that served only to keep them.
import { ts } from 'ts-morph';
import { chunkOf } from '../../../src/edit/statements.js';
import { contains, type FunctionNode, isFunction } from '../../../src/syntax/nodes.js';
import { lookUp } from '../../../src/syntax/scope.js';
import {
  ancestorsOf,
  calleeName,
  functionsAround,
  isTimer,
  isWithin,
  itemOf,
  nodesIn,
  statementsOf,
} from '../../../src/syntax/statements.js';
import { isLog, isOnlyLogged } from '../audit/logs.js';
import { readsSessionHeader, SESSION_COUNT } from '../audit/session-signs.js';
import { closeCallOn } from '../factory/setup.js';
import { requestScopeOf } from '../find/connections.js';
import type { Served } from '../find/supply-chain.js';
import {
  declaredVariable,
  functionOf,
  isExported,
  namesDeclaredBy,
  outsideReferences,
  variableOf,
} from '../find/variables.js';
import { replacePromise } from '../rewrite/promises.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { Bookkeeping } from './bookkeeping.js';
import { mergeSameArms } from './same-arms.js';
import { isNeverPost, SessionBranches } from './session-branches.js';

const NEW_ID = /^(\w+ (\?\?|\|\|) )?(\w+\.)?(randomUUID|uuid(v4)?|v4|nanoid)\(\)$/;

export class BookkeepingRemoval {
  readonly bookkeeping: Bookkeeping;
  readonly branches: SessionBranches;
  readonly routes: Set<FunctionNode>;
  /** The calls of `handleRequest` that are still reached. */
  readonly serving: ts.CallExpression[];
  /** The statements that closed the transports, outside any request. */
  readonly shutdowns: ts.Node[] = [];

  constructor(
    private readonly rewrite: Rewrite,
    private readonly served: Served,
  ) {
    const { subproject } = rewrite;
    const bookkeeping = new Bookkeeping(subproject, served);
    this.bookkeeping = bookkeeping;
    const escapes = [...bookkeeping.variables].flatMap((it) =>
      isExported(it) ? it.declaration : outsideReferences(subproject.trace, it),
    );
    const [obstacle] = [
      ...escapes,
      ...bookkeeping.strangers(),
      ...(bookkeeping.servingCalls.length === 0 ? [served.creation] : []),
    ];
    if (obstacle)
      throw new Refusal(
        obstacle,
        'transport-use',
        'The transport, or its map, is also used by code that mcp-migrate cannot follow',
      );

    const routeAt = (node: ts.Node): FunctionNode | undefined =>
      requestScopeOf(subproject, node) ??
      functionsAround(node).find(
        (fn) =>
          fn.body &&
          isNeverPost(subproject.trace, fn.body) &&
          nodesIn(fn).some((it) => readsSessionHeader(subproject.trace, it)),
      );
    this.routes = new Set(bookkeeping.references.flatMap((it) => routeAt(it) ?? []));
    this.branches = new SessionBranches(rewrite, bookkeeping);
    this.branches.straighten(this.routes);
    this.serving = bookkeeping.servingCalls.filter((call) => !rewrite.isGone(call));
    this.assertOneWayIn();
  }

  sweepAll(): void {
    const { rewrite, served, bookkeeping } = this;
    const { subproject } = rewrite;
    replacePromise(rewrite, served.call);
    const closes = served.chain.links
      .flatMap(({ variable }) => variable.references)
      .filter((it) => closeCallOn(subproject.trace, it) && isWithin(it, this.routes));
    for (const reference of [served.creation, ...bookkeeping.references, ...closes]) this.sweep(reference);
    for (const variable of bookkeeping.variables) if (variable !== bookkeeping.opener) this.sweep(variable.declaration);
    this.dropIds();
  }

  /** A route that served only known sessions must not become a way round the checks on opening one. */
  private assertOneWayIn(): void {
    const { rewrite, bookkeeping, served } = this;
    if (bookkeeping.openings.some((it) => rewrite.isGone(it)) || this.serving.length === 0)
      throw new Refusal(
        served.creation,
        'transport-use',
        'The route chooses a transport in a way that mcp-migrate cannot follow',
      );
    if (bookkeeping.maps.size === 0) return;
    const opened = bookkeeping.openings.flatMap((it) => requestScopeOf(rewrite.subproject, it) ?? []);
    const other = this.serving.find((call) => !isWithin(call, opened) && !isNeverPost(rewrite.subproject.trace, call));
    if (other)
      throw new Refusal(
        other,
        'route-shape',
        'This serves only sessions that were opened elsewhere, and would be open to anyone',
      );
  }

  private sweep(reference: ts.Node): void {
    const { rewrite, bookkeeping } = this;
    if (rewrite.isGone(reference) || this.serving.some((call) => contains(call.expression, reference))) return;
    const statement = [reference, ...ancestorsOf(reference)].findLast((it) => this.isRemovable(it));
    const count = ancestorsOf(reference).find(
      (it) => SESSION_COUNT.test(it.getText()) && ts.isPropertyAssignment(it.parent),
    );
    if (statement) {
      if (!isWithin(statement, this.routes) && !contains(statement, this.served.creation) && this.closesNow(statement))
        this.addShutdown(statement);
      rewrite.drop(statement);
    } else if (count) {
      rewrite.replace(count, '0');
      rewrite.notices.push({
        at: count,
        message: 'There are no sessions to count any more',
        advice: 'This is now 0. Remove it once nothing reads it.',
      });
    } else {
      const culprit = this.culpritAround(reference);
      const isState = bookkeeping.maps.size > 0 || /sessionId/.test(culprit.parent.getText());
      throw isState
        ? new Refusal(culprit, 'route-shape', 'This works with the sessions')
        : new Refusal(culprit, 'transport-use', 'The transport is used for more than handling requests');
    }
  }

  /** Whether running `root` closes a transport at once, and not from a timer or a callback that it leaves behind. */
  private closesNow(root: ts.Node): boolean {
    if (ts.isClassElement(root) || ts.isFunctionLike(root) || ts.isVariableStatement(root)) return false;
    const isLater = (it: ts.Node): boolean =>
      contains(root, it) && (isTimer(it) || (isFunction(it) && ts.isBinaryExpression(it.parent)));
    const closes = (call: ts.CallExpression): boolean => {
      const helper = variableOf(call.expression);
      return helper ? /\.close\(/.test(helper.declaration.getText()) : calleeName(call) === 'close';
    };
    return nodesIn(root).some((it) => ts.isCallExpression(it) && closes(it) && !ancestorsOf(it).some(isLater));
  }

  /** The innermost statement near `reference` that is more than bookkeeping. */
  private culpritAround(reference: ts.Node): ts.Node {
    const inner = nodesIn(itemOf(reference)).filter(
      (it) => ts.isExpressionStatement(it) && !this.bookkeeping.isInert(it),
    );
    return inner.at(-1) ?? reference;
  }

  private isRemovable(node: ts.Node): boolean {
    const { bookkeeping, served } = this;
    const variables =
      ts.isPropertyDeclaration(node) || ts.isMethodDeclaration(node) || ts.isFunctionDeclaration(node)
        ? [declaredVariable(node)]
        : namesDeclaredBy(node);
    if (variables.length > 0) {
      const isMap = variables.every((it) => it && bookkeeping.maps.has(it));
      return (
        variables.every((it) => it && it !== bookkeeping.opener && bookkeeping.variables.has(it)) &&
        (isMap || bookkeeping.isInert(node))
      );
    }
    if (
      !ts.isStatement(node) ||
      ts.isBlock(node) ||
      ts.isClassDeclaration(node) ||
      ts.isExportAssignment(node) ||
      !bookkeeping.isInert(node)
    )
      return false;
    if (ts.isExpressionStatement(node) || ts.isReturnStatement(node))
      return !contains(node, served.call) || node === itemOf(served.call);
    // A branch or a `try` that also logs something of its own stays, and is emptied from within.
    const head = ts.isIfStatement(node) ? node.expression : undefined;
    return (
      !contains(node, served.creation) &&
      (!head ||
        bookkeeping.isMentionedIn(head) ||
        !nodesIn(node).some((it) => isLog(this.rewrite.subproject.trace, it)))
    );
  }

  /** Only code that closes all of them, whatever their age or id, is a shutdown. */
  private addShutdown(statement: ts.Node): void {
    const isChoice = (it: ts.Node): boolean =>
      (ts.isBinaryExpression(it) &&
        /^[<>]|^[!=]==?$/.test(it.operatorToken.getText()) &&
        !/undefined|null/.test(it.right.getText())) ||
      (ts.isIdentifier(it) &&
        lookUp(it.text, it, 'value').some((found) => ts.isParameter(found) && !contains(statement, found)) &&
        !isOnlyLogged(this.rewrite.subproject.trace, it));
    if (ancestorsOf(statement).some(isTimer) || nodesIn(statement).some(isChoice))
      throw new Refusal(statement, 'route-shape', 'This ends some of the sessions');
    this.shutdowns.push(statement);
  }

  /** Once the factory has taken its part, drops what is left of the function that opened a session. */
  finish(): void {
    const { rewrite, bookkeeping } = this;
    const opener = bookkeeping.opener && functionOf(bookkeeping.opener);
    if (opener) {
      const left = statementsOf(opener.body).find((it) => !rewrite.actions.has(it) && !bookkeeping.isInert(it));
      if (left) throw new Refusal(left, 'route-shape', 'This is done when a session opens');
      rewrite.drop(itemOf(opener));
    }

    for (const statement of [...this.routes].flatMap(nodesIn).filter(ts.isTryStatement))
      this.dropEmptyFinally(statement);
    for (const branch of [...this.routes].flatMap(nodesIn).filter(ts.isIfStatement))
      mergeSameArms(rewrite, branch, this.serving);
    for (const { body } of this.routes) this.dropFinalReturn(statementsOf(body));
    for (const statement of this.variables())
      if (rewrite.surfaced(statement) !== statement) this.assertNoClash(statement);
    const isCommented = (item: ts.Node): boolean =>
      rewrite.actions.get(item)?.kind === 'drop' && chunkOf(item, rewrite.layoutOf(item)).start < item.getStart();
    const commented = [...rewrite.actions.keys()].find((it) => isWithin(it, this.routes) && isCommented(it));
    if (commented)
      rewrite.notices.push({
        at: commented,
        message: 'Comments that stood above the code that kept sessions are still here',
        advice: 'Delete those that no longer apply.',
      });
  }

  /** The declarations in the routes that are still where they were, last first. */
  private variables(): ts.VariableStatement[] {
    const opener = this.bookkeeping.opener?.declaration;
    return [...this.routes, ...(opener ? [opener] : [])]
      .flatMap(nodesIn)
      .filter(ts.isVariableStatement)
      .filter((it) => !this.rewrite.isGone(it) && !this.rewrite.actions.has(it))
      .sort((a, b) => b.pos - a.pos);
  }

  /** Drops the variables that held a session id, old or new, for the bookkeeping alone. */
  private dropIds(): void {
    for (const statement of this.variables()) {
      const [variable, another] = statement.declarationList.declarations;
      const references = namesDeclaredBy(statement).flatMap(({ references }) => references);
      if (!variable?.initializer || another || references.length === 0) continue;
      const isId = this.branches.isAboutSessions(variable) || NEW_ID.test(variable.initializer.getText());
      const isGone = (it: ts.Node): boolean =>
        (this.rewrite.isGone(it) && !isWithin(it, this.served.chain.origins)) ||
        this.serving.some((call) => contains(call.expression, it));
      if (isId && references.every(isGone)) this.rewrite.drop(statement);
    }
  }

  private assertNoClash(statement: ts.Node): void {
    const { rewrite } = this;
    const list = rewrite.surfaced(statement).parent;
    const isUsedInList = (other: ts.NamedDeclaration): boolean =>
      declaredVariable(other)?.references.some((use) => contains(list, use) && !rewrite.isGone(use)) ?? false;
    const clash = namesDeclaredBy(statement).find(({ name }) => lookUp(name, list, 'value').some(isUsedInList));
    if (clash)
      throw new Refusal(
        clash.declaration,
        'route-shape',
        'This name is also used outside the branch that would be unwrapped',
        'Rename it, and run again.',
      );
  }

  private dropEmptyFinally(statement: ts.TryStatement): void {
    const { rewrite } = this;
    const { tryBlock, catchClause, finallyBlock } = statement;
    if (!finallyBlock?.statements.length || rewrite.isGone(statement)) return;
    if (!finallyBlock.statements.every((it) => rewrite.isGone(it))) return;
    rewrite.discardInside(finallyBlock);
    if (catchClause) rewrite.replace(statement, { start: statement.getStart(), end: catchClause.end });
    else rewrite.actions.set(statement, { kind: 'unwrap', kept: tryBlock.statements });
  }

  private dropFinalReturn(statements: readonly ts.Node[], isUnwrapped = false): void {
    const last = statements.findLast((it) => this.rewrite.actions.get(it)?.kind !== 'drop');
    const action = last && this.rewrite.actions.get(last);
    if (action?.kind === 'unwrap') this.dropFinalReturn(action.kept, true);
    else if (last && ts.isTryStatement(last)) this.dropFinalReturn(last.tryBlock.statements);
    else if (last && isUnwrapped && ts.isReturnStatement(last) && !last.expression) this.rewrite.drop(last);
  }
}
