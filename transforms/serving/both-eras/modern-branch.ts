// Puts a branch for 2026-07-28 before the code of a route that keeps sessions, which stays as it is.
import { ts } from 'ts-morph';
import type { Part } from '../../../src/edit/edits.js';
import { type Code, chunkOf, quoteAt } from '../../../src/edit/statements.js';
import {
  assignedTo,
  bindingKey,
  contains,
  enclosingFunction,
  isInvocation,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { declarationsOf } from '../../../src/syntax/scope.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { awaits, exits, isThis, isWithin, nodesIn, withoutAwait } from '../../../src/syntax/statements.js';
import { onlyComputes } from '../audit/flows.js';
import { awaited, FACTORY_NAMES, type Factory, namedFactory, quotedFactory, withSuffix } from '../factory/factories.js';
import { requestScopeOf } from '../find/connections.js';
import { namesDeclaredBy, valuesOf, variableOf } from '../find/variables.js';
import {
  block,
  declareFunction,
  declareValue,
  firstHidden,
  freeNamesOf,
  memberPlace,
  type Place,
  placesOutside,
} from '../rewrite/declare.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import { HandlerOptions } from '../sessions/handler-options.js';
import { isReadyAt } from '../sessions/serve-http.js';
import { type Adaptation, adapted } from './adaptation.js';
import type { OpeningPath } from './opening-path.js';
import { closeAtShutdown } from './shutdown.js';

const MAX_COPIED_LINES = 12;
const INTO_FUNCTION = 'Build the server in a function that takes what it needs as arguments, and run again.';

export class ModernBranch {
  private readonly options: HandlerOptions;
  /** The statements that build the server, and the others that the branch repeats. */
  private readonly building: ts.Node[];
  private readonly repeated: ts.Node[];
  /** Where one handler for all requests can stand, if the server needs nothing of the request. */
  private readonly place?: Place;
  /** The one expression that builds the server, if it takes no more. */
  private readonly single?: { value: ts.Node; suffix: string };

  constructor(
    private readonly rewrite: Rewrite,
    private readonly path: OpeningPath,
  ) {
    const { served, steps, host } = path;
    this.options = new HandlerOptions(rewrite, served, true);
    this.building = steps.filter(({ role }) => role === 'build').map(({ statement }) => statement);
    this.single = this.singleExpression();
    const builds = this.single ? [this.single.value] : [...this.building, served.server];
    const rest = steps.filter(({ role }) => role !== 'build').map(({ statement }) => statement);
    this.repeated = rest.filter((it) => this.isNeeded(it, [...rest, ...builds, ...this.options.reads]));
    const reads = [...freeNamesOf(builds), ...this.options.reads];
    const isOwn = (name: ts.Node): boolean => !this.single && this.isServerName(name) && this.canMove();
    this.place = placesOutside(host).find(
      ({ item }) =>
        !requestScopeOf(rewrite.subproject, item) &&
        !firstHidden(
          rewrite,
          reads.filter((it) => !isOwn(it)).map((it) => this.resolved(it)),
          item.parent,
        ) &&
        !reads.some((it) => this.resolved(it) !== it && !this.single) &&
        this.options.eagerReads.every((name) => isReadyAt(name, item)),
    );
  }

  get isBuiltFromRequest(): boolean {
    const reads = freeNamesOf(this.builds).filter((it) => !this.isServerName(it));
    return (
      reads.some(
        (it) =>
          ts.isIdentifier(it) &&
          declarationsOf(it).some((found) => contains(this.path.host, found) && !ts.isParameter(found)),
      ) ||
      (!this.place && reads.length > 1)
    );
  }

  /** What runs to build a server. */
  get builds(): ts.Node[] {
    return [
      ...new Set([...this.building, ...this.path.served.chain.origins.filter((it) => !isWithin(it, this.building))]),
    ];
  }

  private isServerName(name: ts.Node): boolean {
    return this.path.served.chain.links.some(({ variable }) => variable === variableOf(name));
  }

  /** A declaration that only the keeping of sessions or a log reads is left out, unless it may check something. */
  private isNeeded(statement: ts.Node, users: ts.Node[]): boolean {
    const { trace } = this.rewrite.subproject;
    if (!ts.isVariableStatement(statement) || contains(statement, this.path.serving as ts.Node)) return true;
    const isRead = namesDeclaredBy(statement).some(({ references }) =>
      references.some(
        (it) =>
          !contains((this.path.serving as ts.CallExpression).expression, it) &&
          users.some(
            (user) =>
              user !== statement && contains(user, it) && (user.pos <= statement.pos || this.isNeeded(user, users)),
          ),
      ),
    );
    return (
      isRead ||
      (!this.path.data.isKeptBy(statement) &&
        nodesIn(statement).some(
          (it) =>
            isInvocation(it) && !onlyComputes(trace, it) && !/^[\w.]+\.(header|get)$/.test(it.expression.getText()),
        ))
    );
  }

  private singleExpression(): { value: ts.Node; suffix: string } | undefined {
    const { server } = this.path.served;
    const [only, another] = this.building;
    if (!only) return { value: server, suffix: '' };
    const variable = ts.isIdentifier(unwrap(server)) && !another ? variableOf(server) : undefined;
    const declaration = variable?.declaration;
    if (declaration && ts.isBindingElement(declaration) && contains(only, declaration)) {
      const { initializer } = declaration.parent.parent;
      return initializer && { value: initializer, suffix: `.${bindingKey(declaration)}` };
    }
    const value = variable && valuesOf(variable).find((it) => contains(only, it));
    return value && { value, suffix: '' };
  }

  /** Whether the statements that build the server can move into a function, and leave nothing behind. */
  private canMove(): boolean {
    const [first, ...others] = this.building;
    const [server, sibling] = first ? namesDeclaredBy(first) : [];
    const staysInside = others
      .flatMap(namesDeclaredBy)
      .every(({ references }) => references.every((it) => isWithin(it, others)));
    return (
      !!server &&
      !sibling &&
      server === variableOf(this.path.served.server) &&
      staysInside &&
      this.building.every((it) => sourceOf(it) === sourceOf(this.path.anchor))
    );
  }

  /** What a name in a helper stands for in the route. */
  private resolved(name: ts.Node): ts.Node {
    const [declaration] = ts.isIdentifier(name) ? declarationsOf(name) : [];
    const argument = declaration && this.path.given.get(declaration);
    const [root] = argument ? freeNamesOf([argument]) : [];
    return root ? this.resolved(root) : name;
  }

  /** The text of `node` as it reads in the route, with the parts of `swaps` replaced. */
  private copy(node: ts.Node, swaps = new Map<ts.Node, Part[]>()): Code {
    const { text } = sourceOf(node);
    const layout = this.rewrite.layoutOf(node);
    const replaced = new Map(swaps);
    for (const name of freeNamesOf([node])) {
      const argument = ts.isIdentifier(name) ? this.path.given.get(declarationsOf(name)[0] as ts.Node) : undefined;
      const key = ts.isShorthandPropertyAssignment(name.parent) ? `${name.getText()}: ` : '';
      if (argument && argument.getText() !== name.getText() && !isWithin(name, swaps.keys()))
        replaced.set(name, [key, ...this.copy(argument)('')]);
    }
    const isHere = sourceOf(node) === sourceOf(this.path.anchor);
    return (indent) => {
      const dedent = layout.indentAt(node);
      const piece = (start: number, end: number): Part =>
        isHere ? { start, end, indent, dedent } : text.slice(start, end).replaceAll(`\n${dedent}`, `\n${indent}`);
      const parts: Part[] = [];
      let start = node.getStart();
      for (const [inner, by] of [...replaced].filter(([it]) => contains(node, it)).sort(([a], [b]) => a.pos - b.pos)) {
        parts.push(...(start < inner.getStart() ? [piece(start, inner.getStart())] : []), ...by);
        start = inner.end;
      }
      return [...parts, ...(start < node.end ? [piece(start, node.end)] : [])];
    };
  }

  private assertAtHand(copied: ts.Node[]): void {
    const { anchor, host, serving } = this.path;
    const names = [...freeNamesOf(copied), ...(this.place ? [] : this.options.reads)].filter(
      (it) => !contains((serving as ts.CallExpression).expression, it),
    );
    const missing = names
      .map((it) => this.resolved(it))
      .find((name) => {
        const [declaration] = ts.isIdentifier(name) ? declarationsOf(name) : [];
        if (declaration && isWithin(declaration, copied)) return false;
        const isLate =
          declaration &&
          enclosingFunction(declaration) === host &&
          declaration.pos >= anchor.pos &&
          !ts.isFunctionDeclaration(declaration);
        return isLate || firstHidden(this.rewrite, [name], anchor.parent) !== undefined;
      });
    if (missing)
      throw new Refusal(
        missing,
        'no-factory',
        'The server is built with this, and the route could not reach it before its branch on the session',
        INTO_FUNCTION,
      );
  }

  private extractFactory(place: Place): Factory {
    const { rewrite, building } = this;
    const [first] = building as [ts.Node];
    const layout = rewrite.layoutOf(first);
    const { name } = namesDeclaredBy(first)[0] as { name: string };
    const isAsync = building.some(awaits);
    const origin = withoutAwait(this.path.served.chain.origins[0] as ts.Node);
    const at = ts.isClassLike(place.item.parent) ? memberPlace(place.item.parent, 'method') : place;
    const factoryName = declareFunction(rewrite, at, {
      names: FACTORY_NAMES,
      returnType: ts.isNewExpression(origin) ? origin.expression.getText() : undefined,
      isAsync,
      asConstant: freeNamesOf(building).some(isThis),
      body: [
        ...building.map(
          (it): Code =>
            (indent) => [quoteAt(chunkOf(it, layout), indent, layout)],
        ),
        () => [`return ${name}${layout.semicolon}`],
      ],
    });
    const factory = namedFactory(factoryName, isAsync);
    for (const statement of building) rewrite.actions.set(statement, { kind: 'move' });
    rewrite.add('before', first, {
      code: (indent) => [`const ${name} = `, ...awaited(factory, indent), layout.semicolon],
    });
    return factory;
  }

  private factory(): Factory {
    const { rewrite, single, place, path } = this;
    if (!single && place) return this.extractFactory(place);
    const { value, suffix } = single ?? { value: path.served.server, suffix: '' };
    const node = withoutAwait(value);
    const quoted = quotedFactory(rewrite, node, ts.isAwaitExpression(unwrap(value)));
    const isReady = quoted.reads.every((it) => this.resolved(it) === it && (!place || isReadyAt(it, place.item)));
    const factory = { ...quoted, call: this.copy(node), name: isReady ? quoted.name : undefined };
    return suffix ? withSuffix(factory, suffix) : factory;
  }

  write(adaptation: Adaptation): void {
    const { rewrite, path, place, options, single } = this;
    const { anchor, served } = path;
    const serving = path.serving as ts.CallExpression;
    const layout = rewrite.layoutOf(anchor);
    const building = single || place ? [] : this.building;
    if (
      building.reduce((sum, it) => sum + it.getText().split('\n').length, 0) > MAX_COPIED_LINES ||
      building.some((it) => nodesIn(it).some((node) => assignedTo(node) && this.isServerName(node)))
    )
      throw new Refusal(
        building[0] as ts.Node,
        'no-factory',
        'The server is built within the route, from the request',
        INTO_FUNCTION,
      );
    const copied = path.steps
      .map(({ statement }) => statement)
      .filter((it) => building.includes(it) || this.repeated.includes(it));
    const [request] = serving.arguments;
    if (!request) throw new Refusal(serving, 'route-shape', 'The transport is given no request');
    this.assertAtHand([...copied, ...(place ? [] : [single?.value ?? served.server])]);
    const test = this.testOf(request);

    const handler = options.handler(adapted(rewrite, anchor, this.factory(), adaptation), adaptation.listens);
    const isWeb = served.kind === 'web';
    const name = place ? this.declareHandler(place, handler, adaptation) : rewrite.name(anchor.parent, 'modernHandler');
    const callee = place ? [name] : isWeb ? [`${name}.fetch`] : options.adapted(() => [name])('');
    const lines = copied.flatMap((statement): Code[] => {
      const line = this.copy(statement, new Map([[serving.expression, callee]]));
      const making: Code = (indent) => [`const ${name} = `, ...handler(indent), layout.semicolon];
      return !place && contains(statement, serving) ? [making, line] : [line];
    });
    const last = copied.at(-1) as ts.Node;
    const body = block(rewrite, anchor, exits(last) ? lines : [...lines, () => [`return${layout.semicolon}`]]);
    const isModern = rewrite.generated(anchor, isWeb ? 'isModernFetch' : 'isModernRequest');
    rewrite.add('before', anchor, {
      code: (indent) => [`if (${isModern}(`, ...test(indent), ')) ', ...body(indent)],
      standsApart: true,
    });
  }

  /** The request, as it can be named before the branch. */
  private testOf(request: ts.Node): Code {
    const variable = variableOf(request);
    const [value] =
      variable && variable.declaration.pos >= this.path.anchor.pos && !ts.isParameter(variable.declaration)
        ? valuesOf(variable)
        : [];
    this.assertAtHand([value ?? request]);
    return this.copy(value ?? request);
  }

  /** Returns what to call with a request. */
  private declareHandler(place: Place, handler: Code, { listens }: Adaptation): string {
    const { rewrite, options, path } = this;
    const name = declareValue(rewrite, place, ['modernHandler'], { value: handler });
    closeAtShutdown(rewrite, path, { call: `${name}.close()`, scope: place.item.parent }, listens);
    if (path.served.kind === 'web') return `${name}.fetch`;
    return declareValue(rewrite, place, ['handleModernRequest'], {
      value: options.adapted(() => [name]),
      continues: true,
    });
  }
}
