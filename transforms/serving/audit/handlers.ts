// Which of the server's handlers a piece of code runs in.
import { ts } from 'ts-morph';
import {
  accessedName,
  assignedTo,
  callOf,
  enclosingFunction,
  type FunctionNode,
  outermost,
  stringOf,
} from '../../../src/syntax/nodes.js';
import { calleeName } from '../../../src/syntax/statements.js';
import type { Tracer } from '../../../src/trace/index.js';
import { isInTest } from '../find/connections.js';

const REGISTERS: Record<string, string> = {
  registerTool: 'tools/call',
  registerPrompt: 'prompts/get',
  registerResource: 'resources/read',
};
/** What 2026-07-28 never calls, or calls only for a client that listens. */
export const SESSION_HANDLER = /^(resources\/(un)?subscribe|logging\/setLevel|onclose|oninitialized)$/;

/** The method that `value` is registered for, or the hook that it is assigned to. */
function roleOf(trace: Tracer, value: ts.Node): string | undefined {
  const outer = outermost(value);
  const { parent } = outer;
  if (ts.isBinaryExpression(parent) && assignedTo(parent.left) === outer)
    return /^on(close|initialized)$/.exec(accessedName(parent.left) ?? '')?.[0];
  if (!ts.isCallExpression(parent) || parent.arguments.at(-1) !== outer) return undefined;
  if (!trace.sdk(parent.expression, /^(Mcp)?Server\./)) return undefined;
  return /^set\w+Handler$/.test(calleeName(parent)) ? stringOf(parent.arguments[0]) : REGISTERS[calleeName(parent)];
}

export interface Callers {
  /** The methods and hooks whose handlers get there. */
  roles: Set<string>;
  /** The place itself, and each call on the way to it. */
  sites: ts.Node[];
  /** The sites that run for another reason, or for one that cannot be seen. */
  strays: ts.Node[];
}

export function callersOf(trace: Tracer, place: ts.Node): Callers {
  const callers: Callers = { roles: new Set(), sites: [place], strays: [] };
  const seen = new Set<FunctionNode>();
  for (const site of callers.sites) {
    const fn = enclosingFunction(site);
    if (fn && seen.has(fn)) continue;
    if (fn) seen.add(fn);
    const uses = fn ? trace.uses(fn).filter((it) => !isInTest(it)) : [];
    const roles = uses.flatMap((use) => roleOf(trace, use) ?? []);
    const isOfList = (call: ts.Node): boolean =>
      ts.isCallExpression(call) && /^(forEach|map|flatMap)$/.test(calleeName(call));
    const calls = uses.flatMap((use) => callOf(use) ?? (isOfList(use.parent) ? use.parent : []));
    const isHandedOut = uses.some(
      (use) =>
        ts.isCallExpression(use.parent) &&
        !callOf(use) &&
        /^(on|once|addListener|set(Interval|Timeout|Immediate))$/.test(calleeName(use.parent)),
    );
    for (const role of roles) callers.roles.add(role);
    callers.sites.push(...calls.filter((call) => !callers.sites.includes(call)));
    if (isHandedOut || roles.length + calls.length === 0) callers.strays.push(site);
  }
  return callers;
}

/** Whether `place` runs only in handlers whose method or hook matches. */
export function runsOnlyIn(trace: Tracer, place: ts.Node, role: RegExp): boolean {
  const { roles, strays } = callersOf(trace, place);
  return strays.length === 0 && roles.size > 0 && [...roles].every((it) => role.test(it));
}
