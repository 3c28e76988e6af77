import { ts } from 'ts-morph';
import { bySource, methodOf, requestHandlersIn } from '../../src/analysis/handlers.js';
import { builtInto, hasContextualType } from '../../src/analysis/literal-types.js';
import { type Edit, replace, wrap } from '../../src/core/edits.js';
import type { FileContext } from '../../src/core/file-context.js';
import type { Report, Rule } from '../../src/core/rule.js';
import { type Source, sourceOf } from '../../src/core/source.js';
import {
  type FunctionNode,
  functionReturning,
  hasModifier,
  isCast,
  isFunction,
  keyOf,
  propertyOf,
  propertyValue,
  returnedBy,
  unwrap,
} from '../../src/core/syntax.js';
import type { Unit } from '../../src/core/unit.js';
import { RESULTS, type ResultFacts, TOOL_KEYS } from '../../src/sdk/protocol.js';
import { declaredMembers } from '../../src/trace/members.js';
import type { Tracer } from '../../src/trace/tracer.js';
import { nodesOf, STRING, UNDEFINED, type Value } from '../../src/trace/values.js';

/** One change to a type, at a node in any file. */
type Retyping = (file: FileContext) => Edit;

const isPlainTool = (node: ts.Node): boolean =>
  ts.isSpreadElement(node) ||
  !ts.isObjectLiteralExpression(node) ||
  node.properties.every((it) => TOOL_KEYS.includes(keyOf(it.name) ?? ''));

function castTo(type: string, node: ts.Node): Retyping {
  const isSimple = ts.isLeftHandSideExpression(node) || ts.isAwaitExpression(node);
  return (file) =>
    wrap(
      node,
      isSimple ? '' : '(',
      `${isSimple ? '' : ')'} as ${file.imports.type(type.replace('[]', ''))}${type.endsWith('[]') ? '[]' : ''}`,
    );
}

class Retyper {
  readonly changes = new Map<ts.Node, Retyping>();

  constructor(
    private readonly trace: Tracer,
    private readonly inlineHandlers: Set<ts.Node>,
  ) {}

  /** A written type has the last word, so what flows into it is not looked at. */
  private at(start: Value[], path: string[]): Value[] {
    const settle = (values: Value[]): Value[] =>
      values.some(({ kind }) => kind === 'declared' || kind === 'sdk')
        ? values.filter(({ kind }) => kind !== 'deferred')
        : this.trace.expand(values);
    return path.reduce(
      (values, key) => settle(key === '*' ? this.trace.anyElement(values) : this.trace.member(values, key)),
      settle(start),
    );
  }

  /** Gives a table or a constant the type of a tool. That also keeps the keys of one tool's schema out of the type of the next. */
  private annotateTools(whole: ts.Node, tool: ts.Node): boolean {
    const { parent } = whole;
    const list = ts.isArrayLiteralExpression(whole) && tool.parent === whole ? whole : undefined;
    if ((!list && tool !== whole) || !(list?.elements ?? [tool]).every(isPlainTool)) return false;
    const isRead = (use: ts.Node): boolean => ts.isTypeQueryNode(use.parent);
    const type = (file: FileContext): string => file.imports.type('Tool') + (list ? '[]' : '');
    const fn = functionReturning(whole);
    if (fn && returnedBy(fn).length === 1) this.annotateResult(fn, type);
    else if (!ts.isVariableDeclaration(parent) && !ts.isPropertyDeclaration(parent)) return false;
    else if (this.trace.uses(whole).some(isRead))
      this.changes.set(whole, (file) => wrap(whole, '', ` satisfies ${type(file)}`));
    else this.changes.set(parent, (file) => wrap(parent.name, '', `: ${type(file)}`));
    return true;
  }

  private annotateResult(fn: FunctionNode, type: (file: FileContext) => string): void {
    this.changes.set(fn, (file) => {
      const annotation = hasModifier(fn, ts.SyntaxKind.AsyncKeyword) ? `: Promise<${type(file)}>` : `: ${type(file)}`;
      const close = file.source.text.lastIndexOf(
        ')',
        (ts.isArrowFunction(fn) ? fn.equalsGreaterThanToken : (fn.body as ts.Node)).getStart() - 1,
      );
      return close >= fn.parameters.end
        ? replace({ start: close, end: close + 1 }, `)${annotation}`)
        : wrap(fn.parameters[0] as ts.Node, '(', `)${annotation}`);
    });
  }

  /** Narrows `type: string` in a written type that can only be a block of text. */
  private narrowDeclared(owners: Value[], key: string): boolean {
    const members = owners.map((owner) => (owner.kind === 'declared' ? declaredMembers(owner.node) : []));
    const wide = members.filter((list) =>
      list.some(
        (it) => keyOf(it.name) === key && (it as ts.PropertySignature).type?.kind === ts.SyntaxKind.StringKeyword,
      ),
    );
    const isText = (list: readonly ts.NamedDeclaration[]): boolean =>
      list
        .map((it) => it.getText().replace(/\s|[;,]$/g, ''))
        .sort()
        .join() === 'text:string,type:string';
    if (wide.length === 0 || !wide.every(isText)) return false;
    for (const member of wide.flat().filter((it) => keyOf(it.name) === key)) {
      const type = (member as ts.PropertySignature).type as ts.Node;
      this.changes.set(type, (file) => replace(type, file.layout.string('text')));
    }
    return true;
  }

  /** The contents of a resource must have either `text` or `blob`, and a type with both optional has neither. */
  private mayLackBody(contents: Value): boolean {
    if (contents.kind !== 'declared' && contents.kind !== 'node') return false;
    const bodies = ['text', 'blob'].map((key) =>
      this.trace.member([contents], key).filter(({ kind }) => kind !== 'deferred'),
    );
    return (
      bodies.some((values) => values.includes(UNDEFINED)) &&
      !bodies.some((values) => values.length > 0 && !values.includes(UNDEFINED))
    );
  }

  checkResult(fn: FunctionNode, returned: ts.Expression, { type, literals, contents }: ResultFacts): void {
    const { trace } = this;
    const start = fn.type ? trace.type(fn.type) : trace.shallow(returned);
    let needsCast = contents !== undefined && this.at(start, contents.split('.')).some((it) => this.mayLackBody(it));
    for (const path of literals.map((it) => it.split('.'))) {
      const owners = this.at(start, path.slice(0, -1));
      const key = path.at(-1) as string;
      if (
        owners.some(
          (owner) =>
            owner.kind === 'declared' &&
            trace.member([owner], key).includes(STRING) &&
            /\bstring\b/.test(
              declaredMembers(owner.node)
                .find((it) => keyOf(it.name) === key)
                ?.getText() ?? '',
            ),
        )
      ) {
        needsCast ||= !this.narrowDeclared(owners, key);
        continue;
      }
      for (const owner of nodesOf(owners, ts.isObjectLiteralExpression)) {
        const property = propertyOf(owner, key);
        const value = property && propertyValue(property);
        const whole = builtInto(owner);
        if (!value || !sourceOf(value).isTypeScript) needsCast ||= value !== undefined;
        else if (isCast(value) || hasContextualType(whole, this.inlineHandlers)) continue;
        else if (type === 'ListToolsResult' && this.annotateTools(whole, owner.parent.parent)) continue;
        else if (!ts.isStringLiteral(value)) needsCast = true;
        else {
          this.changes.set(value, () => wrap(value, '', ' as const'));
          needsCast ||= type === 'ListToolsResult' && ts.isArrayLiteralExpression(owner.parent.parent.parent);
        }
      }
    }
    const literal = unwrap(returned);
    if (
      type === 'CallToolResult' &&
      ts.isObjectLiteralExpression(literal) &&
      propertyOf(literal, 'toolResult') &&
      !propertyOf(literal, 'content')
    ) {
      this.changes.set(literal, (file) => file.layout.appendProperties(literal, ['content: []']));
    }
    const tools =
      type === 'ListToolsResult' && ts.isObjectLiteralExpression(literal) ? propertyOf(literal, 'tools') : undefined;
    const table = tools && propertyValue(tools);
    const isInline = table && ts.isArrayLiteralExpression(table) && table.elements.length > 1 && !fn.type;
    if (isInline && !needsCast && table.elements.every(isPlainTool))
      this.annotateResult(fn, (file) => file.imports.type(type));
    else if ((needsCast || isInline) && !isCast(returned) && !fn.type)
      this.changes.set(returned, castTo(type, returned));
  }
}

function retypings({ siblings, trace }: Unit): Map<Source, [ts.Node, Retyping][]> {
  const handlers = siblings.flatMap((unit) =>
    unit.sources.flatMap((source) => (source.isTypeScript ? requestHandlersIn(trace, source) : [])),
  );
  const retyper = new Retyper(trace, new Set(handlers.flatMap(({ call }) => call.arguments.slice(-1))));
  for (const { call, values } of handlers) {
    const facts = RESULTS[methodOf(trace, call) ?? ''];
    // A mock function has the type of what it is given.
    const mocked = nodesOf(trace.expand(values), ts.isCallExpression).flatMap((mock) =>
      mock.arguments.filter((it): it is ts.Expression & FunctionNode => isFunction(it)),
    );
    for (const fn of facts ? [...nodesOf(trace.expand(values), isFunction), ...mocked] : []) {
      for (const returned of returnedBy(fn)) retyper.checkResult(fn, returned, facts as ResultFacts);
    }
  }
  return bySource(retyper.changes, ([node]) => node);
}

export const resultTypes: Rule = {
  id: 'result-types',
  summary: 'Keep the literal types in what a handler returns',
  details: `v2 holds a result to the type of its method, so \`type: 'text'\` must not widen to \`string\` on its way there. A tool table gets the
type \`Tool[]\`, and other literals \`as const\`, where they are declared.`,
  alsoVisits: (unit) => unit.sharedFact(retypings).keys(),
  *check(file): Iterable<Report> {
    for (const [node, retype] of file.unit.sharedFact(retypings).get(file.source) ?? []) {
      yield { at: node, message: 'v2 checks the type of what a handler returns', fix: [retype(file)] };
    }
  },
};
