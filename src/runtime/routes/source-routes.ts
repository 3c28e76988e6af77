// A request to any other route would run the project's real code, so only these are called.
import { ts } from 'ts-morph';
import {
  accessedName,
  accessOn,
  bindingKey,
  descendants,
  isAccess,
  isFunction,
  isInvocation,
  keyOf,
  methodName,
  receiverOf,
} from '../../syntax/nodes.js';
import { declarationsOf, referencesTo } from '../../syntax/scope.js';
import { sourceOf } from '../../syntax/source.js';
import type { Program } from '../program.js';
import { comparedIn, pathsAmong, pathsThatLeadTo } from './conditions.js';
import { usesOfHolder } from './flow.js';
import { joinPaths, Mounts, optionIn, UNKNOWN } from './mounts.js';
import { PathValues } from './path-values.js';

/** What a handler for every path, or for one that is settled only at run time, is tried at. */
const USUAL_PATHS = { streamable: ['/mcp', '/api/mcp', '/v1/mcp', '/'], sse: ['/sse'] };
const SERVERS = ['createServer', 'createSecureServer', 'serve', 'createAdaptorServer'];
const NOT_SERVING = ['close', 'notify', 'bus'];

export interface Place {
  path: string;
  /** Whether it is the HTTP+SSE transport of 2024, which opens with a GET. */
  isSse: boolean;
}

/** The way from the transport out to one handler. */
interface Climb {
  /** The paths that conditions on the way ask for. */
  wanted: string[];
  /** Those that the handler names for anything else. */
  others: string[];
  /** What is in hand is a function or handler, and not a request being handled. */
  isValue: boolean;
  /** What is in hand is an object, and only this member of it leads to the transport. */
  member?: string;
}

function calleeName(call: ts.CallExpression | ts.NewExpression): string {
  return keyOf(call.expression) ?? accessedName(call.expression) ?? '';
}

/** Finds the paths at which one kind of transport is reached. */
class RouteSearch {
  private readonly verb: string;
  private readonly values: PathValues;
  private readonly mounts: Mounts;
  private readonly seen = new Set<ts.Node>();
  private readonly registrations = new Set<ts.Node>();
  private readonly found: { pattern: string; climb: Climb }[] = [];

  constructor(
    private readonly program: Program,
    env: NodeJS.ProcessEnv,
    readonly isSse: boolean,
  ) {
    this.verb = isSse ? 'get' : 'post';
    this.values = new PathValues(program, env);
    this.mounts = new Mounts(program, this.values);
    for (const call of isSse ? [] : this.handlingCalls()) this.climb(call, { wanted: [], others: [], isValue: false });
    for (const call of this.invocationsOf(isSse ? 'SSEServerTransport' : 'createMcpHandler'))
      this.climb(call, { wanted: [], others: [], isValue: !isSse });
  }

  /** `printed` are the paths of URLs that the server has printed. */
  paths(printed: string[]): string[] {
    const usual = [
      ...printed.filter((it) => it.endsWith('/sse') === this.isSse),
      ...USUAL_PATHS[this.isSse ? 'sse' : 'streamable'],
    ];
    const taken = this.otherRoutes();
    const isFree = (path: string): boolean => !taken.some((it) => it.includes(UNKNOWN) || matches(it, path));
    const paths = this.found.flatMap(({ pattern, climb: { wanted, others } }) => {
      if (!/[*\0]/.test(pattern))
        return taken.includes(pattern) ? [] : pattern.replace(/\/:\w+\?/g, '').replace(/:\w+/g, 'sample');
      const base = pattern.replace(/\/?[*\0].*/s, '');
      const named = wanted.map((path) => (path.startsWith(base) ? path : base + path));
      if (named.length > 0) return named.filter((path) => !taken.includes(path));
      const own = base && !pattern.includes(UNKNOWN) ? [base] : [];
      const below = usual.filter((path) => path.startsWith(base));
      const free = [...own, ...below].filter((path) => isFree(path) && !others.includes(path));
      // A handler that compares no path answers the same at each.
      return pattern.includes(UNKNOWN) || others.length > 0 ? free : free.slice(0, 1);
    });
    return [...new Set(paths)];
  }

  /** Whether the program has a server with a handler of its own for every path, which reaches no transport. */
  get hasOtherServer(): boolean {
    const isOther = ({ parent }: ts.Node): boolean => {
      const call = isAccess(parent) ? parent.parent : parent;
      return ts.isCallExpression(call) && call.arguments.some(isFunction) && !this.registrations.has(call);
    };
    return this.program.named('createServer').some(isOther);
  }

  private invocationsOf(name: string): ts.Node[] {
    const uses = this.program.named(name).flatMap((node): ts.Node[] => {
      const { parent } = node;
      if (ts.isImportSpecifier(parent) || ts.isBindingElement(parent)) return referencesTo(parent);
      return ts.isPropertyAccessExpression(parent) ? [parent] : [];
    });
    return uses.flatMap((use) => (isInvocation(use.parent) && use.parent.expression === use ? use.parent : []));
  }

  /** The calls of a transport's `handleRequest`. The project may have a method of that name of its own. */
  private handlingCalls(): ts.CallExpression[] {
    const own = this.program.members('handleRequest').flatMap((it) => this.program.usesOfMember('handleRequest', it));
    return this.program.methodCalls('handleRequest').filter((call) => {
      const receiver = receiverOf(call) as ts.Expression;
      if (own.some((access) => access === call.expression)) return false;
      const declared = ts.isIdentifier(receiver)
        ? [...declarationsOf(receiver), ...this.program.declarationsOf(receiver)]
        : [];
      const made = declared
        .flatMap((it) => (it as ts.VariableDeclaration).initializer ?? [])
        .filter(ts.isNewExpression);
      if (made.length > 0) return made.some((it) => calleeName(it).includes('Transport'));
      return sourceOf(call).sdkStrings.length > 0 || /transport/i.test(receiver.getText());
    });
  }

  private climb(start: ts.Node, from: Climb): void {
    if (this.seen.has(start)) return;
    this.seen.add(start);
    let climb = from;
    for (let node = start; node.parent; node = node.parent) {
      const { parent } = node;
      if (climb.isValue && accessOn(node) && NOT_SERVING.includes(accessedName(parent) ?? '')) return;
      const read = accessOn(node) && accessedName(parent);
      if (read && climb.member && read !== climb.member) return;
      if (read) climb = { ...climb, member: undefined };
      if (ts.isVariableDeclaration(parent) && ts.isObjectBindingPattern(parent.name) && climb.member) {
        const { member } = climb;
        const uses = parent.name.elements
          .filter((it) => bindingKey(it) === member)
          .flatMap((it) => this.program.usesOf(it));
        for (const use of uses) this.climb(use, { ...climb, member: undefined });
        return;
      }
      if (ts.isObjectLiteralExpression(parent)) climb = { ...climb, member: keyOf((node as ts.NamedDeclaration).name) };
      if (isFunction(node))
        climb = { ...climb, isValue: true, others: [...climb.others, ...comparedIn(this.values, node)] };
      if (ts.isCallExpression(parent) && parent.expression === node)
        climb = { ...climb, isValue: methodName(parent) === 'bind' };
      else if (ts.isCallExpression(parent) && this.isRegistered(parent, node, climb)) return;
      if (ts.isMethodDeclaration(node)) this.noteDecorated(node, climb);
      if (ts.isExportAssignment(parent) && !isFunction(node) && climb.isValue) {
        if (this.program.usesOfDefault(sourceOf(node)).length === 0) this.found.push({ pattern: '/*', climb });
      }
      const uses = usesOfHolder(this.program, node);
      for (const use of uses ?? []) this.climb(use, climb);
      if (uses && climb.isValue) return;
      const wanted = climb.wanted.length > 0 ? climb.wanted : pathsThatLeadTo(this.values, node);
      climb = { ...climb, wanted };
    }
  }

  /** Notes the route, if `call` registers `handler` as one. */
  private isRegistered(call: ts.CallExpression, handler: ts.Node, climb: Climb): boolean {
    const name = calleeName(call);
    const patterns = SERVERS.includes(name) ? ['/*'] : this.patternsOf(call, handler);
    if (!patterns) return false;
    this.registrations.add(call);
    this.found.push(...patterns.map((pattern) => ({ pattern, climb })));
    return true;
  }

  /** The paths that a call registers for our verb, or undefined if it is no registration. */
  private patternsOf(call: ts.CallExpression, handler: ts.Node): string[] | undefined {
    const [first, second] = call.arguments;
    const name = methodName(call) ?? '';
    const below = (paths: string[]): string[] => joinPaths(this.mounts.prefixesOf(receiverOf(call)), paths);
    const hasVerb = (node?: ts.Node): boolean =>
      this.values.of(node).some((it) => [this.verb, '*', 'all'].includes(it.toLowerCase()));
    if (['use', 'mount'].includes(name)) return joinPaths(below(this.mounts.leadingPath(call)), ['*']);
    if ([this.verb, 'all'].includes(name))
      return below(this.mounts.pathsIn(first === handler || !second ? undefined : first));
    if (['get', 'post', 'put', 'patch', 'delete', 'options', 'head'].includes(name)) return [];
    if (name === 'on' && this.values.of(first).includes('request')) return ['/*'];
    if (name === 'on' && call.arguments.length > 2) return hasVerb(first) ? below(this.mounts.pathsIn(second)) : [];
    const path = name === 'route' ? optionIn(first, ['url', 'path']) : undefined;
    if (!path) return undefined;
    return hasVerb(optionIn(first, ['method'])) ? below(this.mounts.pathsIn(path)) : [];
  }

  /** A controller's method, as Nest has them. */
  private noteDecorated(method: ts.MethodDeclaration, climb: Climb): void {
    const decorated = (node: ts.Node, names: string[]): string[] =>
      [...((node as ts.MethodDeclaration).modifiers ?? [])]
        .flatMap((it) => (ts.isDecorator(it) && ts.isCallExpression(it.expression) ? it.expression : []))
        .filter((call) => names.includes(calleeName(call).toLowerCase()))
        .flatMap((call) => this.mounts.pathsIn(call.arguments[0]));
    const patterns = joinPaths(decorated(method.parent, ['controller']), decorated(method, [this.verb, 'all']));
    this.found.push(...patterns.map((pattern) => ({ pattern, climb })));
  }

  /** The routes of our verb that end a request without reaching the transport. */
  private otherRoutes(): string[] {
    if (this.found.length === 0) return [];
    return this.program.methodCalls(this.verb).flatMap((call) => {
      const last = call.arguments.at(-1);
      if (!last || this.registrations.has(call)) return [];
      const declared = ts.isIdentifier(last) ? this.program.declarationsOf(last) : [];
      const handler = [last, ...declared.map((it) => (it as ts.VariableDeclaration).initializer ?? it)].find(
        isFunction,
      );
      // One that takes `next` is middleware, and a call with no function and no path is that of an HTTP client or a map.
      if (handler && keyOf(handler.parameters.at(-1)?.name) === 'next' && callsNextBare(handler)) return [];
      if (!handler && (call.arguments.length < 2 || pathsAmong(this.values, call.arguments.slice(0, 1)).length === 0))
        return [];
      return this.patternsOf(call, last) ?? [];
    });
  }
}

/** `next(error)` gives up, and `next()` passes the request on. */
function callsNextBare(handler: ts.Node): boolean {
  return descendants(handler, ts.isCallExpression).some(
    (it) => keyOf(it.expression) === 'next' && it.arguments.length === 0,
  );
}

function matches(pattern: string, path: string): boolean {
  const expression = pattern
    .replace(/[^\w/:*]/g, '\\$&')
    .replace(/:\w+/g, '[^/]+')
    .replace(/\*.*/, '.*');
  return new RegExp(`^${expression}$`).test(path);
}

/** The places that the source shows to reach an MCP transport. `printed` are paths from URLs that the server printed. */
export function routesIn(program: Program, env: NodeJS.ProcessEnv, printed: string[], listeners: number): Place[] {
  const searches = [false, true].map((isSse) => new RouteSearch(program, env, isSse));
  // Nothing tells which listener is which, and the other would answer at any path.
  if (listeners > 1 && searches.every((search) => search.hasOtherServer)) return [];
  return searches.flatMap((search) => search.paths(printed).map((path) => ({ path, isSse: search.isSse })));
}
