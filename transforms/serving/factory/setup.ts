// Finds the statements that set a server up, which are those that belong in its factory.
import { ts } from 'ts-morph';
import {
  accessOn,
  callOf,
  contains,
  enclosingFunction,
  type FunctionNode,
  methodName,
  outermost,
} from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import {
  ancestorsOf,
  functionsAround,
  isWithin,
  itemsOf,
  nodesIn,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { Audit } from '../audit/audit.js';
import { requestScopeOf } from '../find/connections.js';
import {
  functionOf,
  isExported,
  namesDeclaredBy,
  outsideReferences,
  type Variable,
  variableOf,
  variableOfFunction,
} from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';

export interface Setup {
  /** In the order in which they ran. */
  statements: ts.Node[];
  /** Functions that use the server, and get it as a parameter from now on. */
  helpers: Variable[];
  /** Functions that were called at start-up, and gave some of their statements. */
  emptied: { helper: Variable; call: ts.Node }[];
}

export const USED_ELSEWHERE = 'The server is used outside its set-up, where a factory has no one server to give';

/** The call, if `reference` is the server in `server.close()` or `server.server.close()`. */
export function closeCallOn(trace: Tracer, reference: ts.Node): ts.CallExpression | undefined {
  const access = accessOn(reference);
  const call = access && callOf(access);
  if (!access || !call) return access && closeCallOn(trace, access);
  return methodName(call) === 'close' && trace.sdk(access, /^(Mcp)?Server\.close$/) ? call : undefined;
}

export class SetupSearch {
  private readonly setup: Setup = { statements: [], helpers: [], emptied: [] };
  private readonly pending: Set<ts.Node>;

  constructor(
    private readonly rewrite: Rewrite,
    private readonly variable: Variable,
    /** The references that neither take the server on to a connection nor close it. */
    references: ts.Node[],
    /** The references that take it on. */
    private readonly sinks: ts.Node[],
  ) {
    this.pending = new Set(references);
  }

  /** `home` is the block in which the server is made. */
  run(home: ts.Node): Setup {
    const { pending, setup, rewrite } = this;
    this.findHelpers(home);
    const [sink] = this.sinks;
    const scope = sink && requestScopeOf(rewrite.subproject, home);
    const onTheWay = (sink ? ancestorsOf(sink) : [])
      .filter((it) => ts.isBlock(it) && it !== home && this.sinks.every((other) => contains(it, other)))
      .filter((it) => contains(this.variable.owner ?? home, it) && requestScopeOf(rewrite.subproject, it) === scope);
    for (const list of [home, ...onTheWay.reverse()]) this.takeFrom(list);

    const isUsed = (helper: Variable): boolean => !setup.emptied.some((it) => it.helper === helper);
    setup.helpers = setup.helpers.filter(isUsed);
    const inside = [...setup.statements, ...setup.helpers.map(({ declaration }) => declaration)];
    const calls = setup.emptied.map(({ call }) => call);
    const stray = [...pending].find((it) => !isWithin(it, inside) && !isWithin(it, calls));
    if (stray) throw new Refusal(stray, 'no-factory', USED_ELSEWHERE);
    for (const helper of setup.helpers) {
      const [outside] = [
        ...outsideReferences(rewrite.subproject.trace, helper),
        ...helper.references.filter((it) => !callOf(it)),
      ];
      if (outside || isExported(helper)) throw new Refusal(outside ?? helper.declaration, 'no-factory', USED_ELSEWHERE);
    }
    return setup;
  }

  private findHelpers(home: ts.Node): void {
    for (const reference of this.pending) {
      const fn = functionsAround(reference).findLast(
        (it) => !contains(it, home) && !this.sinks.some((sink) => contains(it, sink)),
      );
      const helper = fn && variableOfFunction(fn);
      if (!helper || functionOf(helper) !== fn || this.setup.helpers.includes(helper)) continue;
      this.setup.helpers.push(helper);
      for (const use of helper.references) this.pending.add(use);
    }
  }

  private takeFrom(list: ts.Node): void {
    const { pending, setup, rewrite } = this;
    for (const statement of itemsOf(list) ?? []) {
      const isSetup =
        [...pending].some((it) => contains(statement, it)) &&
        !this.sinks.some((it) => contains(statement, it)) &&
        !setup.helpers.some(({ declaration }) => contains(statement, declaration)) &&
        !ts.isFunctionDeclaration(statement) &&
        !ts.isClassDeclaration(statement) &&
        !rewrite.isGone(statement);
      if (!isSetup) continue;
      const helper = this.mixedHelperCalledBy(statement);
      if (helper) {
        setup.emptied.push({ helper, call: statement });
        this.takeFrom(functionOf(helper)?.body as ts.Node);
        continue;
      }
      const leaves = nodesIn(statement).find(
        (it) => ts.isReturnStatement(it) && enclosingFunction(it) === enclosingFunction(statement),
      );
      if (leaves || /^(export\b|module\.exports|exports\.)/.test(statement.getText()))
        throw new Refusal(leaves ?? statement, 'no-factory', USED_ELSEWHERE);
      setup.statements.push(statement);
      for (const reference of namesDeclaredBy(statement).flatMap(({ references }) => references))
        pending.add(reference);
    }
  }

  /** A function that is called just here, and does both set-up and something else, such as listening for signals. */
  private mixedHelperCalledBy(statement: ts.Node): Variable | undefined {
    const call = ts.isExpressionStatement(statement) ? withoutAwait(statement.expression) : undefined;
    const helper = call && ts.isCallExpression(call) ? variableOf(call.expression) : undefined;
    if (!helper || !this.setup.helpers.includes(helper) || helper.references.length > 1) return undefined;
    const fn = functionOf(helper);
    if (!fn?.body || !ts.isBlock(fn.body) || returnsEarly(fn) || isExported(helper)) return undefined;
    return new Audit(this.rewrite.subproject.trace).run(statement).problems.length > 0 ? helper : undefined;
  }
}

function returnsEarly(fn: FunctionNode): boolean {
  return nodesIn(fn).some((it) => ts.isReturnStatement(it) && enclosingFunction(it) === fn);
}

/** Gives each helper the server as its first parameter. */
export function passServer(rewrite: Rewrite, helpers: Variable[], name: string, type: string): void {
  for (const helper of helpers) {
    const fn = functionOf(helper);
    if (!fn) continue;
    const parameter = name + rewrite.fileOf(fn).typed(`: ${type}`);
    if (sourceOf(fn).text[fn.parameters.pos - 1] !== '(' && fn.parameters[0])
      rewrite.replace(fn.parameters[0], `(${parameter}, `, fn.parameters[0], ')');
    else rewrite.prepend(fn, fn.parameters, parameter);
    for (const reference of helper.references) {
      const call = callOf(outermost(reference)) as ts.CallExpression;
      rewrite.prepend(call, call.arguments, name);
    }
  }
}
