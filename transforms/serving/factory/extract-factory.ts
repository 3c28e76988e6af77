// Moves the making and the set-up of one variable's or field's server into a function, and leaves the rest outside.
import { ts } from 'ts-morph';
import { type Code, chunkOf, followsBlankLine, quoteAt } from '../../../src/edit/statements.js';
import { contains, enclosingFunction, isCondition, isOperation } from '../../../src/syntax/nodes.js';
import { isNameTaken } from '../../../src/syntax/scope.js';
import { sourceOf } from '../../../src/syntax/source.js';
import {
  ancestorsOf,
  awaits,
  isThis,
  isWithin,
  isWritten,
  itemIn,
  itemOf,
  statementsOf,
  withAwait,
  withoutAwait,
} from '../../../src/syntax/statements.js';
import { isInTest } from '../find/connections.js';
import {
  functionOf,
  isExported,
  outsideReferences,
  readsOf,
  type Variable,
  valuesOf,
  variableOf,
} from '../find/variables.js';
import {
  block,
  declareFunction,
  declareValue,
  firstHidden,
  freeNamesOf,
  memberPlace,
  type Place,
} from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import { exportFactory, importersOf, isExportReference } from './exported-server.js';
import { awaited, FACTORY_NAMES, type Factories, type Factory, namedFactory, reaches } from './factories.js';
import { closeCallOn, passServer, type Setup, SetupSearch, USED_ELSEWHERE } from './setup.js';

const TOO_EARLY = 'The server is connected before its set-up is done';

/** Whether `reference` is all that `if (server) server.close()` tests. */
function guardsClose(reference: ts.Node, closes: ts.CallExpression[]): boolean {
  const { parent } = reference;
  const [only, another] = ts.isIfStatement(parent) && !parent.elseStatement ? statementsOf(parent.thenStatement) : [];
  return only !== undefined && !another && closes.some((call) => withAwait(call).parent === only);
}

/** Whether a test outside the factory may have narrowed the type of a name that it reads. */
function mayBeNarrowed(name: ts.Node, moved: ts.Node[]): boolean {
  const isTested = (reference: ts.Node): boolean =>
    [reference, ...ancestorsOf(reference)].some(
      (it) => ts.isExpression(it) && (isCondition(it) || /^assert[\w.]*\(/.test(it.getText())),
    );
  const references = ts.isIdentifier(name) ? (variableOf(name)?.references ?? []) : [];
  return references.some(
    (it) => it.end < name.pos && !isWithin(it, moved) && isTested(it) && contains(itemOf(it).parent, name),
  );
}

class Extraction {
  private readonly rewrite;
  private readonly layout;
  private readonly sinks: ts.Node[];
  private readonly exports: ts.Node[];
  private readonly outsiders: ts.Node[];
  private readonly closes: ts.CallExpression[];
  private readonly guards: ts.Node[];
  private readonly others: ts.Node[];
  /** Whether something still needs a server of its own under the old name. */
  private keepsServer: boolean;

  constructor(
    private readonly factories: Factories,
    private readonly variable: Variable,
    private readonly base: Factory,
    /** What the variable is given. A parameter or an import has none. */
    private readonly value?: ts.Node,
  ) {
    const { rewrite, consumed, spared } = factories;
    this.rewrite = rewrite;
    this.layout = rewrite.layoutOf(variable.declaration);
    const { trace } = rewrite.subproject;
    const outside = outsideReferences(trace, variable);
    this.outsiders = outside.filter((it) => !isInTest(it));
    const reads = [...readsOf(variable), ...this.outsiders];
    this.sinks = reads.filter((it) => consumed.has(it));
    const rest = reads.filter((it) => !consumed.has(it) && !spared.has(it) && !rewrite.isGone(it));
    this.exports = rest.filter(isExportReference);
    this.closes = rest.flatMap((it) => closeCallOn(trace, it) ?? []);
    this.guards = rest.filter((it) => guardsClose(it, this.closes));
    this.others = rest.filter((it) => !isExportReference(it) && !closeCallOn(trace, it) && !this.guards.includes(it));
    this.keepsServer = reads.some((it) => spared.has(it)) || outside.some(isInTest);
  }

  run(): Factory {
    const { variable, rewrite, factories, base, value, sinks } = this;
    const isPublished = isExported(variable) || this.exports.length > 0;
    if (isPublished) this.checkImporters();
    const making = this.making();
    const setup = new SetupSearch(rewrite, variable, this.others, sinks).run(this.home(making));
    const { statements, helpers } = setup;
    for (const statement of statements) factories.auditSetup(statement);
    const inside = [...statements, ...helpers.map(({ declaration }) => declaration)];
    if (!this.keepsServer) {
      factories.closes.push(...this.closes.filter((call) => !isWithin(call, inside)));
      for (const { parent } of this.guards)
        rewrite.actions.set(parent, { kind: 'unwrap', kept: statementsOf((parent as ts.IfStatement).thenStatement) });
      if (value) this.dropDeclaration(making);
    }
    const isInPlace =
      !isPublished && !base.isEdited && this.outsiders.length === 0 && sinks.every((it) => reaches(rewrite, base, it));
    if (statements.length === 0 && (value ? isInPlace : !this.keepsServer)) {
      if (making && !this.keepsServer) rewrite.drop(making);
      return base;
    }
    if (!value && this.keepsServer)
      throw new Refusal(variable.declaration, 'no-factory', 'This also connects the server, outside the route');
    return this.declare(setup, making);
  }

  private checkImporters(): void {
    const { factories, rewrite, variable } = this;
    const { bindings, isWanted } = importersOf(rewrite, variable);
    const others = bindings.filter((binding) => !factories.variables.has(binding));
    const stray = others
      .flatMap(readsOf)
      .find((it) => !factories.spared.has(it) && !closeCallOn(rewrite.subproject.trace, it));
    if (stray) throw new Refusal(stray, 'no-factory', USED_ELSEWHERE);
    this.keepsServer ||= isWanted || others.length > 0 || bindings.length === 0;
  }

  /** The statement or field that does nothing but make the server. */
  private making(): ts.Node | undefined {
    if (!this.value) return undefined;
    const { parent } = withAwait(this.value);
    const item = itemOf(parent);
    const isPlain =
      ts.isPropertyDeclaration(parent) ||
      (ts.isVariableStatement(item) && item.declarationList.declarations.every((it) => it === parent)) ||
      (isOperation(parent, ts.SyntaxKind.EqualsToken) && parent.parent === item);
    const fn = enclosingFunction(item);
    const isConditional =
      ts.isBlock(item.parent) && item.parent !== fn?.body && !this.sinks.every((it) => contains(item.parent, it));
    if (!isPlain || isConditional)
      throw new Refusal(parent, 'no-factory', 'The server is made only under some condition');
    return item;
  }

  private home(making: ts.Node | undefined): ts.Node {
    const { declaration, owner } = this.variable;
    if (making && !ts.isPropertyDeclaration(making)) return making.parent;
    if (owner) return owner.members.find(ts.isConstructorDeclaration)?.body ?? declaration;
    return (ts.isParameter(declaration) && enclosingFunction(declaration)?.body) || itemOf(declaration).parent;
  }

  /** Drops a declaration that stands apart from where the server is made. */
  private dropDeclaration(making: ts.Node | undefined): void {
    const { declaration, references } = this.variable;
    const item = itemOf(declaration);
    if (ts.isVariableStatement(item) && item.declarationList.declarations.length > 1)
      throw new Refusal(declaration, 'no-factory', 'The server is declared together with other variables');
    const resets = references.filter(isWritten).map(itemOf);
    for (const it of [item, ...resets]) if (it !== making) this.rewrite.drop(it);
  }

  private typeName(): string {
    const { variable, value, rewrite } = this;
    const made = value && withoutAwait(value);
    if (made && ts.isNewExpression(made) && !ts.isBindingElement(variable.declaration))
      return made.expression.getText();
    const { type } = variable.declaration as ts.VariableDeclaration;
    if (type && ts.isTypeReferenceNode(type)) return type.getText();
    const [reference] = readsOf(variable);
    const name = ['McpServer', 'Server'].find((it) => reference && rewrite.subproject.trace.sdk(reference, it));
    if (!name && sourceOf(variable.declaration).isTypeScript)
      throw new Refusal(
        variable.declaration,
        'no-factory',
        'The factory needs a return type, and the type of this server cannot be named here',
      );
    return name && sourceOf(variable.declaration).isTypeScript
      ? rewrite.fileOf(variable.declaration).imports.type(name, 'server')
      : '';
  }

  private localName(inside: ts.Node[]): string {
    const { name, owner } = this.variable;
    if (!owner) return name;
    const names = [name.replace(/^[#_]/, ''), 'mcpServer', 'instance'];
    const [first = owner, ...others] = inside;
    return this.rewrite.fileOf(owner).freeName(names, first, (it) => others.some((node) => isNameTaken(it, node)));
  }

  private body(local: string, making: ts.Node | undefined, statements: ts.Node[]): Code[] {
    const { layout, base, rewrite } = this;
    const lines: Code[] = [];
    for (const statement of statements) {
      if (followsBlankLine(statement, layout)) lines.push(() => []);
      lines.push((indent) => [quoteAt(chunkOf(statement, layout), indent, layout)]);
      rewrite.actions.set(statement, { kind: 'move' });
    }
    const start = statements.length === 0 ? 'return ' : `const ${local} = `;
    const first: Code = (indent) => [start, ...awaited(base, indent), layout.semicolon];
    const isAiry = statements.some((it) => followsBlankLine(it, layout));
    const last: Code[] = [...(isAiry ? [() => []] : []), () => [`return ${local}${layout.semicolon}`]];
    const all = statements.length === 0 ? [first] : [first, ...lines, ...last];
    if (!making || (this.keepsServer && ts.isPropertyDeclaration(making))) return all;
    // The comments on the making of the server go along with it.
    rewrite.actions.set(making, { kind: 'move' });
    const chunk = chunkOf(making, layout);
    const [above, behind] = [
      { start: chunk.start, end: making.getStart() },
      { start: making.end, end: chunk.end },
    ];
    const quoted = (span: typeof chunk, indent: string) =>
      span.start < span.end ? [quoteAt(span, indent, layout)] : [];
    return [(indent) => [...quoted(above, indent), ...first(indent), ...quoted(behind, indent)], ...all.slice(1)];
  }

  private declare({ statements, helpers, emptied }: Setup, making: ts.Node | undefined): Factory {
    const { variable, rewrite, base, factories } = this;
    const { owner } = variable;
    const inside = [...statements, ...helpers.map(({ declaration }) => declaration)];
    const local = this.localName([...inside, ...(this.value ? [this.value] : [])]);
    const type = this.typeName();
    const reads = [...base.reads, ...freeNamesOf(statements)].filter((it) => variableOf(it) !== variable);
    this.assertSettled(reads);
    const isAsync = base.isAsync || statements.some(awaits) || (!!this.value && !base.isEdited && awaits(this.value));
    const body = this.body(local, making, statements);
    passServer(rewrite, helpers, local, type);
    if (owner) for (const it of variable.references) if (isWithin(it, inside)) rewrite.replace(it, local);
    for (const { helper, call } of emptied) {
      const left = statementsOf(functionOf(helper)?.body).filter((it) => !statements.includes(it));
      if (left.length === 0) rewrite.drop(call);
    }

    const builder = owner?.members.find(ts.isConstructorDeclaration);
    const isEmptied =
      builder?.parameters.length === 0 &&
      !builder.modifiers &&
      statementsOf(builder.body).every((it) => /^(move|drop)$/.test(rewrite.actions.get(it)?.kind ?? ''));

    const last = statements.findLast(
      (it) =>
        !isWithin(
          it,
          emptied.map(({ helper }) => helper.declaration),
        ),
    );
    const lastCall = emptied[0]?.call;
    const anchor = [last, lastCall, making].filter((it) => it !== undefined).reduce((a, b) => (b.pos > a.pos ? b : a));
    const own: Place = { item: anchor, side: 'after' };
    const method = (place: Place): Place =>
      ts.isClassLike(place.item.parent) ? memberPlace(place.item.parent, 'method') : place;
    const candidates = factories.outside
      ? [method(factories.outside)]
      : owner
        ? [memberPlace(owner, 'method'), own]
        : [own];
    const place = candidates.find(({ item }) => !firstHidden(rewrite, reads, item.parent));
    if (!place) {
      const hidden = firstHidden(rewrite, reads, (candidates[0] as Place).item.parent) as ts.Node;
      throw new Refusal(hidden, 'no-factory', 'The set-up of the server reads this, and a factory could not');
    }
    if (builder && isEmptied && place !== own && !this.keepsServer) rewrite.drop(builder);
    const asConstant = reads.some(
      (it) => isThis(it) || (sourceOf(anchor).isTypeScript && mayBeNarrowed(it, statements)),
    );
    const early = this.sinks.find(
      (it) =>
        it.end <= anchor.pos &&
        sourceOf(it) === sourceOf(anchor) &&
        enclosingFunction(it) === enclosingFunction(anchor),
    );
    if (early && (asConstant || reads.some((it) => (variableOf(it)?.declaration.pos ?? 0) > early.pos)))
      throw new Refusal(early, 'no-factory', TOO_EARLY);
    const exports = isExported(variable) || this.outsiders.length > 0 ? 'export ' : '';
    const name =
      owner && place === own
        ? this.declareClosure(owner, own, body, type, isAsync)
        : declareFunction(rewrite, place, {
            names: FACTORY_NAMES,
            returnType: type,
            isAsync,
            asConstant,
            exports,
            body,
          });
    const factory = { ...namedFactory(name, isAsync, place), ...(owner && { scope: owner }) };
    for (const reference of this.exports) exportFactory(rewrite, reference, name, this.keepsServer);
    if (this.keepsServer) this.keepServer(factory, making as ts.Node, own);
    return factory;
  }

  /** A factory in a field, for set-up that reads the constructor's parameters or variables. */
  private declareClosure(
    owner: ts.ClassLikeDeclaration,
    place: Place,
    body: Code[],
    type: string,
    isAsync: boolean,
  ): string {
    const { rewrite, layout } = this;
    const fn = enclosingFunction(place.item);
    if (!fn || !ts.isConstructorDeclaration(fn) || isAsync || this.outsiders.length > 0)
      throw new Refusal(
        place.item,
        'no-factory',
        'The set-up of the server reads variables of this method, and a factory could not',
      );
    const name = sourceOf(owner).isTypeScript
      ? declareValue(rewrite, memberPlace(owner, 'field'), FACTORY_NAMES, {
          type: () => `() => ${type}`,
          isReassigned: false,
        })
      : `this.${rewrite.name(owner, ...FACTORY_NAMES)}`;
    const braces = block(rewrite, owner, body);
    rewrite.add('after', place.item, { code: (indent) => [`${name} = () => `, ...braces(indent), layout.semicolon] });
    return name;
  }

  private keepServer(factory: Factory, making: ts.Node, own: Place): void {
    const value = withAwait(this.value as ts.Node);
    const code: Code = (indent) => [
      { start: making.getStart(), end: value.getStart() },
      ...awaited(factory, indent),
      this.layout.semicolon,
    ];
    if (!ts.isPropertyDeclaration(making)) this.rewrite.add('after', own.item, { code });
    else this.rewrite.actions.set(making, { kind: 'swap', code });
    const early = readsOf(this.variable).find(
      (it) =>
        this.factories.spared.has(it) &&
        (itemIn(own.item.parent, it)?.pos ?? Infinity) < own.item.pos &&
        enclosingFunction(it) === enclosingFunction(own.item),
    );
    if (early) throw new Refusal(early, 'no-factory', TOO_EARLY);
  }

  /** The factory runs later than the set-up did, so what it reads must not change in between. */
  private assertSettled(reads: ts.Node[]): void {
    const { audit } = this.factories;
    const changing = reads.find((name) => {
      const variable = ts.isIdentifier(name) && audit.isEager(name) ? variableOf(name) : undefined;
      const writes = variable?.references.filter(isWritten) ?? [];
      // A variable that is declared empty and given its value once is as good as a constant.
      if (
        variable &&
        writes.length === 1 &&
        valuesOf(variable).length === 1 &&
        !(variable.declaration as ts.VariableDeclaration).initializer
      )
        return false;
      return writes.some((it) => it.pos > name.pos || enclosingFunction(it) !== enclosingFunction(name));
    });
    if (changing)
      throw new Refusal(changing, 'no-factory', 'The set-up of the server reads a variable that changes later');
  }
}

export function extractFactory(factories: Factories, variable: Variable, base: Factory, value?: ts.Node): Factory {
  return new Extraction(factories, variable, base, value).run();
}
