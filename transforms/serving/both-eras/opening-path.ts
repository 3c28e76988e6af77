// The way that a request takes through a route when it opens a session. A request of 2026-07-28 has to take the same
// way, less the keeping of sessions, so every statement on it and beside it is accounted for.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import {
  contains,
  enclosingFunction,
  type FunctionNode,
  isFunction,
  isRepeatable,
  methodName,
  parametersOf,
} from '../../../src/syntax/nodes.js';
import { isReference } from '../../../src/syntax/scope.js';
import { sourceOf } from '../../../src/syntax/source.js';
import {
  ancestorsOf,
  exits,
  isWithin,
  itemOf,
  itemsOf,
  nodesIn,
  statementsOf,
  targetOf,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { onlyLogs } from '../audit/logs.js';
import { isInTest, requestScopeOf } from '../find/connections.js';
import type { Served } from '../find/supply-chain.js';
import { callsOf, declaredVariable, namesDeclaredBy, variableOf } from '../find/variables.js';
import { freeNamesOf } from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import { isNeverPost } from '../sessions/session-branches.js';
import { checkBeside } from './known-sessions.js';
import { forNewcomer } from './newcomer.js';
import { helperOf, serves, servingCallsIn } from './serving-calls.js';
import { SessionData } from './session-data.js';

export interface Step {
  statement: ts.Node;
  role: 'build' | 'serve' | 'other';
  /** Whether requests of an open session pass it by. */
  isOpeningOnly: boolean;
}

const UNTOLD = 'The route opens a session in a way that mcp-migrate cannot follow';
const MIXED = 'This works with the session and with something else, and a request of 2026-07-28 would skip it';

export class OpeningPath {
  /** The first statement that a request of 2026-07-28 must not get to. */
  readonly anchor: ts.Node;
  readonly steps: Step[] = [];
  readonly data: SessionData;
  /** The call that hands the request to the new transport. */
  serving?: ts.CallExpression;
  /** For the parameters of the helpers on the way, what they are given. */
  readonly given = new Map<ts.Node, ts.Expression>();
  readonly trace: Tracer;
  /** The making of the transport, and each call on the way from the route to it. */
  private readonly links: ts.Node[];
  private readonly besides: (readonly ts.Node[])[] = [];
  /** The code that a request of 2026-07-28 does not get to, unless it is a step. */
  readonly region: ts.Node[] = [];
  /** What keeps a request of 2026-07-28 from taking this way. */
  readonly refusals: Refusal[] = [];
  private isOpeningOnly = false;
  private isMade = false;
  private openTries = 0;

  constructor(
    subproject: Subproject,
    readonly served: Served,
  ) {
    this.trace = subproject.trace;
    this.links = [served.creation];
    for (const link of this.links) {
      const fn = enclosingFunction(link);
      const [call, another] = fn ? callsOf(this.trace, fn).filter((it) => !isInTest(it)) : [];
      if (call && !another && requestScopeOf(subproject, call) && !this.links.includes(call)) this.links.push(call);
    }
    this.data = new SessionData(
      this.trace,
      served,
      this.links.flatMap((it) => enclosingFunction(it) ?? []),
    );
    this.anchor = this.findAnchor();
    this.walkOn(this.anchor);
    for (const origin of served.chain.origins.filter((it) => this.data.isIn(it)))
      this.refusals.push(
        new Refusal(
          origin,
          'session-id',
          'The server is built from its session, and the 2026-07-28 protocol has no sessions',
        ),
      );
    if (!this.serving) this.refusals.push(new Refusal(served.creation, 'route-shape', UNTOLD));
    else for (const statements of this.besides) checkBeside(this, statements);
  }

  get host(): FunctionNode {
    return enclosingFunction(this.anchor) as FunctionNode;
  }

  /** Whether `node` is left to 2025 clients, or is a look-up that prepares for them. */
  isRouting(node: ts.Node): boolean {
    const repeated = [
      ...this.served.chain.origins,
      ...this.steps.flatMap(({ role, statement }) => (role === 'serve' ? [] : statement)),
    ];
    if (isWithin(node, this.region)) return !isWithin(node, repeated);
    const fn = enclosingFunction(node);
    const calls = fn && fn !== this.host && sourceOf(fn) === sourceOf(this.host) ? callsOf(this.trace, fn) : [];
    return calls.length > 0 && calls.every((it) => isWithin(it, this.region) && !isWithin(it, repeated));
  }

  /** Whether `node` is in a statement, anywhere, that does nothing but keep the sessions. */
  keepsSessionsAt(node: ts.Node): boolean {
    const statement = itemOf(node);
    return (
      ts.isExpressionStatement(statement) &&
      this.data.isIn(statement, (it) => it === node) &&
      this.data.isKeptBy(statement)
    );
  }

  /** The variables of the route that `builds` read. They lived as long as the session did. */
  variablesKeptBy(builds: ts.Node[]): ts.VariableDeclaration[] {
    const declarations = freeNamesOf(builds).flatMap((name) => variableOf(name)?.declaration ?? []);
    return [...new Set(declarations)].filter(ts.isVariableDeclaration).filter((it) => contains(this.host, it));
  }

  private hangsOnSession(node: ts.Node): boolean {
    return this.data.isIn(node, (it) => isFunction(it) || (ts.isStatement(it) && isNeverPost(this.trace, it)));
  }

  private isLookUp(statement: ts.Node): boolean {
    return ts.isVariableStatement(statement) && !this.leadsOn(statement) && this.data.isKeptBy(statement);
  }

  private findAnchor(): ts.Node {
    const anchors = this.links.toReversed().flatMap((link) => {
      const fn = enclosingFunction(link);
      const around = ancestorsOf(link).filter(
        (it) => fn && contains(fn, it) && it !== fn.body && ts.isStatement(it) && !ts.isBlock(it),
      );
      return around.reverse().flatMap((statement) => {
        const earlier = (itemsOf(statement.parent) ?? []).filter((it) => it.end <= statement.pos);
        const branch = earlier.find(
          (it) => this.hangsOnSession(it) && !this.isLookUp(it) && !ts.isFunctionDeclaration(it),
        );
        const isFork = ts.isIfStatement(statement)
          ? this.data.isIn(statement.expression)
          : statement === around.at(-1) && this.data.has(link);
        return branch ?? (isFork ? statement : []);
      });
    });
    let [anchor] = anchors;
    if (!anchor) return itemOf(this.served.creation);
    for (const item of (itemsOf(anchor.parent) ?? []).filter((it) => it.end <= (anchor as ts.Node).pos).reverse()) {
      const isForSessions =
        this.isLookUp(item) &&
        namesDeclaredBy(item).every(({ references }) => references.every((it) => this.data.has(it)));
      if (!isForSessions && !this.builds(item)) break;
      anchor = item;
    }
    const first = anchor;
    const lookUps = nodesIn(enclosingFunction(first) as ts.Node).filter(
      (it) => it.end <= first.pos && this.isLookUp(it) && this.data.isIn(it),
    );
    this.region.push(...lookUps);
    return first;
  }

  private leadsOn(node: ts.Node): boolean {
    return [...this.links, this.served.call].some((it) => contains(node, it));
  }

  private builds(statement: ts.Node): boolean {
    const { chain, call } = this.served;
    if (!ts.isVariableStatement(statement) && !ts.isExpressionStatement(statement) && this.data.isIn(statement))
      return false;
    const variables = chain.links.map(({ variable }) => variable);
    const mentionsServer = nodesIn(statement).some(
      (it) =>
        chain.origins.includes(it) || (isReference(it) && variables.some((variable) => variable === variableOf(it))),
    );
    const onlyCloses = nodesIn(statement).some((it) => methodName(it) === 'close') && this.data.isKeptBy(statement);
    return (
      mentionsServer &&
      !onlyCloses &&
      !contains(statement, call) &&
      !this.data.isIn(statement) &&
      !onlyLogs(this.trace, statement)
    );
  }

  /** Walks from a statement to the end of its function. */
  private walkOn(start: ts.Node): void {
    const fn = enclosingFunction(start);
    let isFirst = true;
    for (let node = start; node.parent && node !== fn?.body; node = node.parent, isFirst = false) {
      if (ts.isIterationStatement(node, false)) this.refusals.push(new Refusal(node, 'route-shape', UNTOLD));
      const items = itemsOf(node.parent);
      const rest = items ? items.slice(items.indexOf(node) + (isFirst ? 0 : 1)) : isFirst ? [node] : [];
      this.region.push(...rest);
      if (this.walk(rest)) return;
    }
  }

  /** Returns whether the statements leave their function. */
  private walk(statements: readonly ts.Node[], isHelper = false): boolean {
    for (const statement of statements) {
      if (ts.isBreakStatement(statement)) return false;
      if (isHelper && ts.isReturnStatement(statement) && !serves(this.trace, statement)) return true;
      if (this.take(statement, isHelper) || exits(statement)) return true;
    }
    return false;
  }

  private step(statement: ts.Node, role: Step['role']): false {
    // Its failure went to a `catch` that the new branch does not have.
    if (
      this.openTries > 0 &&
      role === 'other' &&
      nodesIn(statement).some((it) => ts.isAwaitExpression(it) || ts.isThrowStatement(it))
    )
      this.refusals.push(
        new Refusal(
          statement,
          'session-only-check',
          'This is done within the branch on the session, and may fail there',
        ),
      );
    this.steps.push({ statement, role, isOpeningOnly: this.isOpeningOnly });
    return false;
  }

  private take(statement: ts.Node, isHelper: boolean): boolean {
    const { data, served } = this;
    const isOnTheWay = this.leadsOn(statement) || (!this.serving && serves(this.trace, statement));
    if (onlyLogs(this.trace, statement)) return false;
    if (ts.isBlock(statement)) return this.walk(statement.statements, isHelper);
    if (ts.isTryStatement(statement) && (isOnTheWay || data.isIn(statement.tryBlock))) {
      if (statement.finallyBlock && !data.isKeptBy(statement.finallyBlock))
        this.refusals.push(new Refusal(statement.finallyBlock, 'route-shape', MIXED));
      this.openTries += Number(!!statement.catchClause);
      const hasLeft = this.walk(statement.tryBlock.statements, isHelper);
      this.openTries -= Number(!!statement.catchClause);
      return hasLeft;
    }
    if (ts.isIfStatement(statement) && (isOnTheWay || data.isIn(statement)))
      return this.takeBranch(statement, isHelper);
    const helper = isOnTheWay ? helperOf(this.trace, statement) : undefined;
    if (
      helper &&
      !contains(statement, served.call) &&
      (this.links.includes(helper.call) || servingCallsIn(this.data, statement).length === 0)
    )
      return this.enter(helper.call, helper.fn);
    const [serving] = this.serving ? [] : servingCallsIn(this.data, statement);
    if (
      serving &&
      !this.leadsOn(statement) &&
      (ts.isExpressionStatement(statement) || ts.isReturnStatement(statement) || ts.isVariableStatement(statement))
    ) {
      this.serving = serving;
      if (data.isIn(statement, (it) => it === serving.expression))
        this.refusals.push(
          new Refusal(
            statement,
            'session-id',
            'The request is served with its session, and the 2026-07-28 protocol has no sessions',
          ),
        );
      return this.step(statement, 'serve');
    }
    if (this.builds(statement)) return this.step(statement, 'build');
    this.isMade ||= contains(statement, served.creation);
    const isConnecting = contains(statement, served.call);
    const isAboutSessions =
      isConnecting ||
      data.isIn(statement) ||
      (nodesIn(statement).some((it) => methodName(it) === 'close') && data.isKeptBy(statement));
    if (!isAboutSessions) return this.isCount(statement) ? false : this.step(statement, 'other');
    const isAlone =
      isConnecting && withoutAwait((statement as ts.ExpressionStatement).expression ?? statement) === served.call;
    const isBuilding = served.chain.origins.some((it) => contains(statement, it) && data.isIn(it));
    if (!isAlone && !isBuilding && !data.isKeptBy(statement))
      this.refusals.push(new Refusal(statement, 'session-only-check', MIXED));
    return false;
  }

  /** A step of a counter of the sessions that were opened. */
  private isCount(statement: ts.Node): boolean {
    const step = ts.isExpressionStatement(statement) ? statement.expression : statement;
    return this.isOpeningOnly && !!targetOf(step) && (!ts.isBinaryExpression(step) || /\+= 1$/.test(step.getText()));
  }

  private enter(call: ts.CallExpression, fn: FunctionNode): boolean {
    for (const [index, parameter] of parametersOf(fn).entries()) {
      const argument = call.arguments[index];
      if (argument && isRepeatable(argument) && declaredVariable(parameter)) this.given.set(parameter, argument);
      else if (argument && !this.data.isIn(argument)) this.refusals.push(new Refusal(argument, 'route-shape', UNTOLD));
    }
    this.region.push(fn);
    this.walk(statementsOf(fn.body), true);
    return false;
  }

  private takeBranch(branch: ts.IfStatement, isHelper: boolean): boolean {
    const { data, isMade } = this;
    const arms = [branch.thenStatement, branch.elseStatement].filter((it) => it !== undefined);
    const chosen =
      arms.find((it) => this.leadsOn(it)) ??
      (isMade && !this.serving ? arms.find((it) => serves(this.trace, it) && !isNeverPost(this.trace, it)) : undefined);
    if (!chosen && (data.isKeptBy(branch) || arms.every((it) => isNeverPost(this.trace, it)))) return false;
    if (!data.decides(branch.expression)) {
      const message = data.isIn(branch.expression)
        ? MIXED
        : 'This is checked within the branch on the session, and a request of 2026-07-28 would skip it';
      this.refusals.push(new Refusal(branch.expression, 'session-only-check', message));
    }
    const others = arms.filter((it) => it !== chosen);
    // Where a session has to be named before it is opened, its id is a credential that was handed out elsewhere.
    const truth = forNewcomer(this.trace, data, branch.expression);
    const taken = truth === undefined ? arms : truth ? [branch.thenStatement] : arms.slice(1);
    const isTurnedAway = chosen
      ? taken.length !== 1 || taken[0] !== chosen
      : taken.some((it) => nodesIn(it).some(exits));
    if (!isMade && isTurnedAway && data.decides(branch.expression))
      this.refusals.push(
        new Refusal(
          branch.expression,
          'session-header',
          'A request with no session id may not get past this, and the 2026-07-28 protocol has none',
        ),
      );
    this.besides.push(...others.map(statementsOf));
    const wasOpeningOnly =
      this.isOpeningOnly || others.some((it) => serves(this.trace, it) && !isNeverPost(this.trace, it));
    this.isOpeningOnly = true;
    const hasLeft = this.walk(statementsOf(chosen), isHelper);
    this.isOpeningOnly = wasOpeningOnly;
    return hasLeft;
  }
}
