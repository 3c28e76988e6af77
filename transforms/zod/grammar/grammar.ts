// The schemas that mean the same in zod 3 and zod 4, as they stand or after an exact rewrite. A call is in the grammar
// only for certain operands, since most differences are in combinations. test/zod/grammar.test.ts holds it.
import { ts } from 'ts-morph';
import { replace, wrap } from '../../../src/edit/edits.js';
import { Layout } from '../../../src/edit/layout.js';
import { originsOf } from '../../../src/rule/origins.js';
import {
  accessedName,
  accessOn,
  assignedTo,
  callOf,
  hasModifier,
  isAccess,
  isFunction,
  isUndefined,
  keyOf,
  methodName,
  outermost,
  parametersOf,
  propertyValue,
  receiverOf,
  returnedBy,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { referencesTo } from '../../../src/syntax/scope.js';
import { type Source, sourceOf } from '../../../src/syntax/source.js';
import { isZod, nodesOf, type Tracer } from '../../../src/trace/index.js';
import { CHECKS } from './checks.js';
import { constantOf, Some, valuesOf } from './constants.js';
import { type Judgement, judgeDefault } from './defaults.js';
import { messageVerdict, optionsVerdict, type Verdict } from './messages.js';
import {
  anyOf,
  around,
  CHANGED,
  type Fields,
  followedBy,
  isRecord,
  leaf,
  listOf,
  objectOf,
  primitive,
  REFUSED,
  type Traits,
} from './traits.js';

type Call = ts.CallExpression;

const UNTRACED = 'over a schema that cannot be traced';
/** Stands for a schema that is reported already, so that what is built on it is not reported again. */
const REPORTED = leaf('reported', () => true);
const outside = (obstacle: string): Judgement => ({ traits: REPORTED, obstacle });
const nameOf = (call: Call): ts.Node => (unwrap(call.expression) as ts.PropertyAccessExpression).name;

function optional(inner: Traits | undefined, name: string): Judgement {
  const acceptsNull = name !== 'optional';
  const parse = (value: unknown): unknown =>
    value === null && acceptsNull ? null : inner ? inner.parse(value) : REFUSED;
  if (!inner) return outside(`.${name}() ${UNTRACED}`);
  if (name === 'nullable') return { traits: around(inner, name, { parse }) };
  const traits = around(inner, name, { missing: 'kept', parse });
  return inner.missing === 'filled' ? { traits, obstacle: `.${name}() over a default` } : { traits };
}

function union(options: (Traits | undefined)[] | undefined): Judgement {
  if (!options || options.includes(undefined)) return outside(`a union ${UNTRACED}`);
  if (options.some((it) => it?.missing !== 'refused')) return outside('an optional or defaulted member of a union');
  // A member that is not sure to accept a value may still do so, and change it.
  const parse = (value: unknown): unknown => {
    const parsed = options.map((it) => it?.parse(value)).filter((it) => it !== REFUSED);
    const isPlain = options.every((it) => /^(literal|enum|boolean|null|number)$/.test(it?.kind ?? ''));
    return parsed.length === 0 ? REFUSED : isPlain ? parsed[0] : CHANGED;
  };
  return { traits: { ...leaf('union'), parse, parts: () => options } };
}

export class Grammar {
  private readonly judgements = new Map<Call, Judgement>();
  private readonly layouts = new Map<Source, Layout>();

  constructor(private readonly trace: Tracer) {}

  /** Undefined where the expression is not known to be a schema of the project. */
  traitsOf(node: ts.Node | undefined): Traits | undefined {
    return node && anyOf(originsOf(this.trace, node).map((origin) => this.traitsAt(origin)));
  }

  /** The schemas that an expression may be, or the fields of the shapes that it may be. */
  partsOf(node: ts.Node): (Traits | undefined)[] {
    return originsOf(this.trace, node)
      .filter((origin) => !isUndefined(origin))
      .flatMap((origin) => this.traitsAt(origin) ?? [...(this.fieldsOf(origin)?.values() ?? [undefined])]);
  }

  /** The fields of a shape. */
  fieldsOf(node: ts.Node | undefined, seen: ts.Node[] = []): Fields | undefined {
    const [shape, another] = node ? originsOf(this.trace, node) : [];
    if (!shape || another || seen.includes(shape)) return undefined;
    if (isAccess(shape) && accessedName(shape) === 'shape') return this.traitsOf(shape.expression)?.fields?.();
    if (!ts.isObjectLiteralExpression(shape) || this.isFilledLater(shape)) return undefined;
    const fields: Fields = new Map();
    for (const property of shape.properties) {
      const [key, value] = [keyOf(property.name), propertyValue(property)];
      const added = ts.isSpreadAssignment(property)
        ? this.fieldsOf(value, [...seen, shape])
        : key === undefined
          ? undefined
          : new Map([[key, this.traitsOf(value)]]);
      if (!added) return undefined;
      for (const [name, traits] of added) fields.set(name, traits);
    }
    return fields;
  }

  /** For a call of a function of zod, or of a method of a schema. */
  judge(call: Call): Judgement {
    let judgement = this.judgements.get(call);
    if (!judgement) {
      this.judgements.set(call, outside('a schema that is made of itself'));
      const owner = this.trace.values(receiverOf(call) as ts.Node).find(isZod)?.path ?? '.unknown';
      const name = methodName(call) ?? '';
      if (call.arguments.some(ts.isSpreadElement) || !ts.isPropertyAccessExpression(unwrap(call.expression)))
        judgement = outside(`computed arguments of .${name}()`);
      else if (/^(\.z)?\.coerce$/.test(owner))
        judgement = /^(number|date)$/.test(name) ? this.factory(call, name) : outside(`z.coerce.${name}()`);
      else judgement = /^(\.z)?$/.test(owner) ? this.factory(call, name) : this.method(call, name);
      this.judgements.set(call, judgement);
    }
    return judgement;
  }

  private isFilledLater(shape: ts.Node): boolean {
    const isWritten = (use: ts.Node): boolean => [accessOn(use) ?? []].flat().some(assignedTo);
    const isAssigned = ({ parent }: ts.Node): boolean => methodName(parent) === 'assign';
    return (
      ts.isVariableDeclaration(outermost(shape).parent) &&
      this.trace.uses(shape).some((it) => isWritten(it) || isAssigned(it))
    );
  }

  private traitsAt(origin: ts.Node): Traits | undefined {
    if (isAccess(origin)) return this.fieldsOf(origin.expression)?.get(accessedName(origin) ?? '');
    if (!ts.isCallExpression(origin)) return undefined;
    if (this.trace.sdk(origin.expression, 'typeof completable')) return this.traitsOf(origin.arguments[0]);
    const receiver = receiverOf(origin);
    return receiver && this.trace.values(receiver).some(isZod) ? this.judge(origin).traits : undefined;
  }

  private layoutAt(node: ts.Node): Layout {
    const source = sourceOf(node);
    const layout = this.layouts.get(source) ?? new Layout(source, 0);
    this.layouts.set(source, layout);
    return layout;
  }

  private membersOf(list: ts.Node | undefined): (Traits | undefined)[] | undefined {
    const [literal, another] = list ? originsOf(this.trace, list) : [];
    return literal && !another && ts.isArrayLiteralExpression(literal)
      ? literal.elements.map((it) => this.traitsOf(it))
      : undefined;
  }

  private factory(call: Call, name: string): Judgement {
    const [first, second] = call.arguments;
    const withOptions = (operands: number, made: Judgement): Judgement =>
      made.obstacle ? made : { ...made, ...optionsVerdict(this.layoutAt(call), call, name, operands) };
    switch (name) {
      case 'string':
      case 'number':
      case 'boolean':
        return withOptions(0, { traits: primitive(name) });
      case 'null':
        return withOptions(0, { traits: leaf(name, (value) => value === null) });
      case 'date':
        return withOptions(0, {
          traits: {
            ...leaf(name),
            unlisted: { at: call.expression, what: 'a date in a schema of a tool or prompt', asInput: true },
          },
        });
      case 'literal': {
        const values = first ? valuesOf(this.trace, first) : [undefined];
        const isPlain = values.every((it) => it !== undefined && !Array.isArray(it));
        const traits = leaf(name, (value) => values.every((it) => it === value));
        return withOptions(
          1,
          isPlain ? { traits } : outside('z.literal() of what may be no string, number, boolean or null'),
        );
      }
      case 'enum':
      case 'nativeEnum': {
        const members = constantOf(this.trace, first);
        // Where the members are not known, the compiler has held a default against them.
        const accepts = (value: unknown): boolean =>
          !(value instanceof Some && value.type === 'string') &&
          ((Array.isArray(members) && members.includes(value)) || sourceOf(call).isTypeScript);
        return withOptions(1, { traits: leaf('enum', accepts) });
      }
      case 'any':
      case 'unknown':
        return first ? outside(`options of z.${name}()`) : this.anything(call);
      case 'array':
        return withOptions(1, { traits: listOf(this.traitsOf(first)) });
      case 'object':
      case 'strictObject':
        return withOptions(1, { traits: objectOf(once(() => this.fieldsOf(first))) });
      case 'record':
        return this.record(call);
      case 'union':
        return withOptions(1, union(this.membersOf(first)));
      case 'discriminatedUnion': {
        const options = this.membersOf(second);
        const key = String(constantOf(this.trace, first));
        const isTagged = (it: Traits | undefined): boolean =>
          /^(literal|enum|reported)$/.test(it?.fields?.()?.get(key)?.kind ?? '');
        return withOptions(
          2,
          options?.every(isTagged) ? union(options) : outside('a union whose tag is not a literal in each member'),
        );
      }
      case 'tuple': {
        const items = this.membersOf(first);
        const isFixed = items?.every((it) => it?.missing === 'refused');
        return withOptions(
          1,
          items && isFixed ? { traits: { ...leaf(name), parts: () => items } } : outside('optional items of a tuple'),
        );
      }
      case 'optional':
      case 'nullable':
        return withOptions(1, optional(this.traitsOf(first), name));
      case 'lazy': {
        const results = first ? nodesOf(this.trace.values(first), isFunction).flatMap(returnedBy) : [];
        return {
          traits: {
            ...leaf(name),
            parts: () => (results.length > 0 ? results.map((it) => this.traitsOf(it)) : [undefined]),
          },
        };
      }
      default:
        return outside(`z.${name}()`);
    }
  }

  /** zod 3 lets a key of `any` or `unknown` be left out. */
  private anything(call: Call): Judgement {
    const traits: Traits = { ...leaf('any', () => true), missing: 'kept' };
    let end = call;
    for (let next = callOf(accessOn(end) ?? end); next; next = callOf(accessOn(end) ?? end)) {
      if (/^(optional|nullish|default|array)$/.test(methodName(next) ?? '')) return { traits };
      if (!/^(describe|nullable)$/.test(methodName(next) ?? '')) break;
      end = next;
    }
    const isNoKey = /^(record|array|catchall|optional|request|sendRequest)$/.test(
      methodName(outermost(end).parent) ?? '',
    );
    return isNoKey ? { traits } : { traits, rewrite: [wrap(end, '', '.optional()')] };
  }

  private record(call: Call): Judgement {
    const [first, second, third] = call.arguments;
    const keys = second && this.traitsOf(first)?.kind;
    const values = this.traitsOf(second ?? first);
    const parse = (value: unknown): unknown => (isRecord(value) && Object.keys(value).length === 0 ? value : REFUSED);
    const traits = around(values, 'record', { missing: 'refused', parse });
    if (!first || third || (second && ts.isObjectLiteralExpression(second))) return outside('options of z.record()');
    if (!second) return { traits, rewrite: [wrap(first, `${receiverOf(call)?.getText()}.string(), `, '')] };
    if (keys === 'string') return { traits };
    return keys === 'enum' && methodName(originsOf(this.trace, first)[0] as ts.Node) !== 'nativeEnum'
      ? { traits, rewrite: [replace(nameOf(call), 'partialRecord')] }
      : outside('z.record() with keys that are no plain strings');
  }

  private method(call: Call, name: string): Judgement {
    const inner = this.traitsOf(receiverOf(call));
    const [first] = call.arguments;
    if (name === 'describe') return { traits: inner && { ...inner, isDescribed: true } };
    if (name === 'array') return { traits: listOf(inner) };
    if (inner?.kind === 'reported') return { traits: REPORTED };
    if (!inner) return outside(`.${name}() ${UNTRACED}`);
    switch (name) {
      case 'optional':
      case 'nullable':
      case 'nullish':
        return optional(inner, name);
      case 'default':
        return judgeDefault(this.trace, this.layoutAt(call), call, inner);
      case 'or':
        return union([inner, this.traitsOf(first)]);
      case 'brand':
        return { traits: around(inner, name) };
      case 'refine':
      case 'superRefine':
      case 'transform':
        return this.effect(call, name, inner);
      default:
        return inner.kind === 'object' ? this.objectMethod(call, name, inner) : this.check(call, name, inner);
    }
  }

  private check(call: Call, name: string, inner: Traits): Judgement {
    const checks = Object.hasOwn(CHECKS, inner.kind) ? CHECKS[inner.kind] : undefined;
    const check = checks && Object.hasOwn(checks, name) ? checks[name] : undefined;
    if (!check) return outside(`.${name}()`);
    const [first] = call.arguments;
    const operand = (): unknown => {
      const [pattern, another] = first && name === 'regex' ? originsOf(this.trace, first) : [];
      const [, source, flags] = (pattern && !another && /^\/(.*)\/([imsu]*)$/s.exec(pattern.getText())) || [];
      return source ? new RegExp(source, flags) : name === 'regex' ? undefined : constantOf(this.trace, first);
    };
    if (name === 'multipleOf' && !Number.isInteger(operand()))
      return outside('.multipleOf() of what may be a fraction');
    const traits = followedBy(inner, (value) => check.run(value, operand()));
    const rewrite = name === 'uuid' ? [replace(nameOf(call), 'guid')] : undefined;
    return { traits, rewrite, ...messageVerdict(this.trace, call, name, check.operands) };
  }

  private effect(call: Call, name: string, inner: Traits): Judgement {
    // zod 3 runs the function for an absent key too, and zod 4 may not.
    if (inner.missing === 'kept') return outside(`.${name}() over an optional schema`);
    const functions = call.arguments[0] ? nodesOf(this.trace.values(call.arguments[0]), isFunction) : [];
    if (functions.some((fn) => hasModifier(fn, ts.SyntaxKind.AsyncKeyword)))
      return outside(`an async .${name}(), which the SDK would run twice`);
    const contexts = functions.flatMap((fn) => parametersOf(fn)[1] ?? []);
    const addsCustomIssue = (use: ts.Node): boolean =>
      /^\w+\.addIssue\(\s*\{[^}]*\bcode: (['"]custom['"]|[\w.]*ZodIssueCode\.custom)/.test(use.parent.parent.getText());
    if (!contexts.every((it) => ts.isIdentifier(it.name) && referencesTo(it).every(addsCustomIssue)))
      return outside(`a use of the context of .${name}() other than to add a custom issue`);
    const mayRefuse = name !== 'transform' || contexts.length > 0;
    // It is not known whether such a function takes the default, and so whether zod 3 calls the key required.
    if (mayRefuse && inner.missing === 'filled') return outside(`.${name}() over a default`);
    const unlisted =
      name === 'transform' ? { at: nameOf(call), what: '.transform() in an output schema', asInput: false } : undefined;
    const { parse } = followedBy(inner, () => (mayRefuse ? REFUSED : CHANGED));
    return { traits: around(inner, 'effect', { parse, unlisted }), ...messageVerdict(this.trace, call, name, 1) };
  }

  private objectMethod(call: Call, name: string, inner: Traits): Judgement {
    const [first] = call.arguments;
    const next = callOf(accessOn(call) ?? call);
    const isKept = !inner.isDescribed || (next !== undefined && methodName(next) === 'describe');
    const made = (traits: Traits, verdict: Verdict = {}): Judgement =>
      isKept
        ? { traits, ...verdict }
        : { traits, obstacle: `.describe() before .${name}(), which loses the description` };
    const joined = (added: () => Fields | undefined): Traits => {
      const fields = once(() => {
        const [base, more] = [inner.fields?.(), added()];
        return base && more && new Map([...base, ...more]);
      });
      return objectOf(fields, () => [inner, ...(added()?.values() ?? [undefined])]);
    };
    switch (name) {
      case 'strict':
      case 'strip':
      case 'passthrough':
        return made({ ...inner, isDescribed: false }, first && { obstacle: `.${name}() with a message` });
      case 'catchall':
        return made({ ...inner, isDescribed: false, parts: () => [inner, this.traitsOf(first)] });
      case 'extend':
        return made(joined(once(() => this.fieldsOf(first))));
      case 'merge':
        return made(joined(() => this.traitsOf(first)?.fields?.()));
      case 'pick':
      case 'omit':
      case 'partial':
        return this.masked(call, name, inner, made);
      default:
        return outside(`.${name}()`);
    }
  }

  private masked(call: Call, name: string, inner: Traits, made: (traits: Traits) => Judgement): Judgement {
    const fields = inner.fields?.();
    if (!fields) return outside(`.${name}() ${UNTRACED}`);
    const mask = call.arguments[0]
      ? constantOf(this.trace, call.arguments[0])
      : Object.fromEntries([...fields.keys()].map((key) => [key, true]));
    if (!isRecord(mask) || Object.entries(mask).some(([key, value]) => value !== true || !fields.has(key)))
      return outside(`.${name}() of a key that the object may lack`);
    const isNamed = (key: string): boolean => Object.hasOwn(mask, key);
    if (name !== 'partial') {
      const kept = new Map([...fields].filter(([key]) => isNamed(key) === (name === 'pick')));
      return made(objectOf(() => kept));
    }
    const loosened = [...fields].map(
      ([key, field]) => [key, isNamed(key) ? optional(field, 'optional') : { traits: field }] as const,
    );
    const fault = loosened.map(([, it]) => ('obstacle' in it ? it.obstacle : undefined)).find(Boolean);
    if (fault) return outside(fault.replace('optional', name));
    const result = new Map(loosened.map(([key, { traits }]) => [key, traits]));
    return made(objectOf(() => result));
  }
}

function once<T>(compute: () => T): () => T {
  let result: [T] | undefined;
  return () => {
    result ??= [compute()];
    return result[0];
  };
}
