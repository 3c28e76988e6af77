// Where a project makes its transports, and with which options.
import { ts } from 'ts-morph';
import { originsOf } from '../../src/rule/origins.js';
import {
  accessedName,
  assignedTo,
  isAccess,
  isUndefined,
  keyOf,
  methodName,
  propertyValue,
  withOwner,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import type { Source } from '../../src/syntax/source.js';
import type { Tracer } from '../../src/trace/index.js';

/** Every `new` of one of these classes of v1. */
export function constructionsOf(trace: Tracer, source: Source, classNames: string[]): ts.NewExpression[] {
  return classNames
    .flatMap((name) => source.named(name))
    .flatMap((name) =>
      ts.isImportSpecifier(name.parent) && name.parent.propertyName === name ? referencesTo(name.parent) : name,
    )
    .map((name) => withOwner(name).parent)
    .filter(ts.isNewExpression)
    .filter(({ expression }) => trace.sdk(expression, /^typeof \w+$/)?.v1);
}

export interface Settings {
  /** What the key is visibly set to. */
  values: ts.Node[];
  /** Whether code that we cannot see may set it too. */
  isOpen: boolean;
}

/** What the objects that `owners` may be hold under a key, by their literals, spreads and later assignments. */
export function settingsOf(trace: Tracer, owners: ts.Node[], key: RegExp, seen = new Set<ts.Node>()): Settings {
  const settings: Settings = { values: [], isOpen: false };
  for (const origin of owners.flatMap((owner) => originsOf(trace, owner))) {
    if (seen.has(origin) || isUndefined(origin)) continue;
    seen.add(origin);
    if (!ts.isObjectLiteralExpression(origin)) {
      settings.isOpen = true;
      continue;
    }
    const { uses, escapes } = trace.flow(origin);
    const merged = uses.flatMap((use) => {
      const call = use.parent;
      const isTarget = ts.isCallExpression(call) && methodName(call) === 'assign' && call.arguments[0] === use;
      return isTarget ? call.arguments.slice(1) : [];
    });
    const spreads = origin.properties.filter(ts.isSpreadAssignment).map(propertyValue);
    const spread = settingsOf(trace, [...spreads, ...merged], key, seen);
    const written = origin.properties.flatMap((it) => (it.name ? [[keyOf(it.name), propertyValue(it)] as const] : []));
    const assigned = uses.flatMap(({ parent }) => {
      const value = isAccess(parent) ? assignedTo(parent) : undefined;
      return value ? [[accessedName(parent), value] as const] : [];
    });
    const entries = [...written, ...assigned];
    const own = entries.flatMap(([name, value]) => (key.test(name ?? '') && !isUndefined(value) ? value : []));
    settings.values.push(...own, ...spread.values);
    // Code that gets the object itself may add to it.
    const isHandedOut = escapes.some(({ at, call }) => call !== undefined && uses.includes(at));
    settings.isOpen ||= isHandedOut || spread.isOpen || entries.some(([name]) => name === undefined);
  }
  return settings;
}
