// Carries the options of an HTTP transport over to the handler that replaces it.
import { ts } from 'ts-morph';
import { join, type Part } from '../../../src/edit/edits.js';
import { type Code, quoteAt } from '../../../src/edit/statements.js';
import {
  accessedName,
  accessOn,
  assignedTo,
  contains,
  keyOf,
  propertyValue,
  unwrap,
} from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { ancestorsOf, isMutated } from '../../../src/syntax/statements.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { isLog } from '../audit/logs.js';
import { asFunction, type Factory } from '../factory/factories.js';
import type { Served } from '../find/supply-chain.js';
import { variableGiven, variableOf } from '../find/variables.js';
import { freeNamesOf } from '../rewrite/declare.js';
import { Refusal, refuseFor } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';
import type { Bookkeeping } from './bookkeeping.js';
import { headerChecks, jsonHandler } from './handler-helpers.js';

const OF_SESSIONS = /^(sessionIdGenerator|onsessioninitialized|onsessionclosed)$/;
const OF_RESUMING = /^(eventStore|retryInterval)$/;
const PASSED_ON = /^(keepAliveMs|maxRequestBodySize)$/;
const OF_GUARD = /^(allowedHosts|allowedOrigins)$/;
const KNOWN = [OF_SESSIONS, OF_RESUMING, PASSED_ON, OF_GUARD, /^(enableJsonResponse|enableDnsRebindingProtection)$/];

const OF_HANDLER = /^(keepAliveMs|maxRequestBodySize|allowedHosts|allowedOrigins|enableDnsRebindingProtection)$/;

type Property = ts.ObjectLiteralElementLike;
const isOff = (property: Property): boolean => /^(false|undefined)$/.test(unwrap(propertyValue(property)).getText());

/** The properties of the options, with those that are spread into them. Nothing, unless all can be seen. */
function propertiesOf(trace: Tracer, options: ts.Node): Property[] | undefined {
  const values = trace
    .values(options)
    .filter(({ kind }) => kind !== 'declared' && kind !== 'sdk' && kind !== 'primitive');
  const literals = nodesOf(values, ts.isObjectLiteralExpression);
  const isChanged = variableOf(options)?.references.some(isMutated);
  if (literals.length === 0 || literals.length < values.length || isChanged) return undefined;
  const lists = literals.flatMap(({ properties }) =>
    properties.map((it) => (ts.isSpreadAssignment(it) ? propertiesOf(trace, it.expression) : [it])),
  );
  const all = lists.flatMap((it) => it ?? []);
  // A guard that only some runs have cannot be carried over with its condition.
  const isChoice = literals.length > 1 || ts.isBinaryExpression(unwrap(options));
  return lists.includes(undefined) || (isChoice && all.some((it) => OF_HANDLER.test(keyOf(it.name) ?? '')))
    ? undefined
    : all;
}

export class HandlerOptions {
  private readonly properties: Property[];
  /** What is told of errors: the transport's `onerror`, or else the log in the route's `catch`. */
  private onError?: { nodes: ts.Node[]; parameter?: ts.VariableDeclaration };

  constructor(
    private readonly rewrite: Rewrite,
    private readonly served: Served,
    /** Whether the transport stays for 2025 clients, so that the handler needs only what guards it. */
    private readonly isBeside = false,
  ) {
    const [argument] = served.creation.arguments ?? [];
    const { trace } = rewrite.subproject;
    const properties = argument ? propertiesOf(trace, argument) : [];
    const isWrittenOut = properties?.every(
      (it) =>
        it.parent.parent === served.creation ||
        (isBeside && sourceOf(it) === sourceOf(served.creation)) ||
        (isBeside && !OF_HANDLER.test(keyOf(it.name) ?? '')),
    );
    if (argument && !isWrittenOut)
      throw new Refusal(
        argument,
        'transport-options',
        'The options of the transport are not written out here',
        'Write them as one object literal, and run again.',
      );
    this.properties = (properties ?? []).filter(
      (it) =>
        !isOff(it) &&
        !(isBeside && (keyOf(it.name) === 'enableJsonResponse' || OF_RESUMING.test(keyOf(it.name) ?? ''))),
    );
    const unknown = this.properties.filter((it) => !KNOWN.some((pattern) => pattern.test(keyOf(it.name) ?? '')));
    const chosen = this.named(/^enableJsonResponse$/).filter(
      (it) => propertyValue(it).kind !== ts.SyntaxKind.TrueKeyword,
    );
    refuseFor([
      ...this.named(OF_RESUMING).map(
        (it) => new Refusal(it, 'resumable-streams', 'Resumable streams belong to a session'),
      ),
      ...[...unknown, ...chosen].map(
        (it) => new Refusal(it, 'transport-options', '`createMcpHandler` has nothing like this option'),
      ),
    ]);
  }

  private named(pattern: RegExp): Property[] {
    return this.properties.filter((it) => pattern.test(keyOf(it.name) ?? ''));
  }

  private get guard(): Property[] {
    const [flag] = this.named(/^enableDnsRebindingProtection$/);
    const lists = this.named(OF_GUARD);
    return flag && lists.length > 0 ? [flag, ...lists] : [];
  }

  /** Whether the handler takes several lines to make. */
  get isLong(): boolean {
    return this.onError !== undefined || this.guard.length > 0;
  }

  /** The names that are read when the handler is made. */
  get eagerReads(): ts.Node[] {
    const callback = this.onError?.nodes.filter((it) => !this.onError?.parameter && !ts.isFunctionLike(it)) ?? [];
    return freeNamesOf([...this.named(PASSED_ON), ...callback]);
  }

  get reads(): ts.Node[] {
    const { nodes = [], parameter } = this.onError ?? {};
    return freeNamesOf([...this.named(PASSED_ON), ...this.guard, ...nodes, ...(parameter ? [parameter] : [])]);
  }

  /** Call before the bookkeeping goes. The handler catches what the route used to, so the route's log of it moves there. */
  findErrorLog(bookkeeping: Bookkeeping, isAtHand: (name: ts.Node) => boolean): void {
    const own = variableGiven(this.served.creation)?.references.flatMap((reference) => {
      const access = accessOn(reference);
      return (access && accessedName(access) === 'onerror' && assignedTo(access)) || [];
    });
    const [callback] = own?.filter((it) => !bookkeeping.isMentionedIn(it) && freeNamesOf([it]).every(isAtHand)) ?? [];
    if (callback) {
      this.onError = { nodes: [callback] };
      this.rewrite.drop(ts.findAncestor(callback.parent, ts.isStatement) as ts.Node);
      return;
    }
    const clause = bookkeeping.servingCalls
      .filter((call) => !this.rewrite.isGone(call))
      .flatMap((call) =>
        ancestorsOf(call)
          .filter(ts.isTryStatement)
          .filter(({ tryBlock }) => contains(tryBlock, this.served.call)),
      )[0]?.catchClause;
    const parameter = clause?.variableDeclaration;
    const log = clause?.block.statements.flatMap((it) =>
      ts.isExpressionStatement(it) && isLog(this.rewrite.subproject.trace, it.expression) ? it.expression : [],
    )[0];
    if (parameter && log && freeNamesOf([log, parameter]).every(isAtHand)) this.onError = { nodes: [log], parameter };
  }

  /** The expression that makes the handler. */
  handler(factory: Factory, listens = false): Code {
    const file = this.rewrite.fileOf(this.served.creation);
    const { layout } = file;
    const create =
      this.named(/^enableJsonResponse$/).length > 0
        ? jsonHandler(file)
        : listens
          ? this.rewrite.generated(this.served.creation, 'createListeningHandler')
          : file.imports.value('createMcpHandler', 'server');
    const object = (lines: Code[], indent: string, isLong: boolean): Part[] => {
      if (!isLong)
        return layout.braces(
          ...join(
            lines.map((line) => line(indent)),
            ', ',
          ),
        );
      const inner = layout.eol + indent + layout.step;
      return [
        `{${inner}`,
        ...join(
          lines.map((line) => line(indent + layout.step)),
          `,${inner}`,
        ),
        `${layout.trailingComma}${layout.eol}${indent}}`,
      ];
    };
    const quoted =
      (node: ts.Node): Code =>
      (indent) => [quoteAt(node, indent, layout)];
    const { nodes: [log] = [], parameter } = this.onError ?? {};
    const onError: Code[] = log
      ? [(indent) => ['onerror: ', parameter ? `(${parameter.name.getText()}) => ` : '', ...quoted(log)(indent)]]
      : [];
    // It catches what a factory throws, which the route used to.
    const strict = this.isBeside ? [`legacy: ${layout.string('reject')}`, 'onerror: console.error'] : [];
    const settings = [
      ...strict.map(
        (text): Code =>
          () => [text],
      ),
      ...this.named(PASSED_ON).map(quoted),
      ...onError,
    ];
    const core: Code = (indent) => [
      `${create}(`,
      ...asFunction(factory, indent),
      ...(settings.length > 0
        ? [', ', ...object(settings, indent, log !== undefined || (this.isBeside && !factory.name))]
        : []),
      ')',
    ];
    const [flag, ...lists] = this.guard;
    if (!flag) return core;
    const condition = propertyValue(flag);
    const isAlways = condition.kind === ts.SyntaxKind.TrueKeyword;
    const test: Part[] =
      ts.isBinaryExpression(condition) || ts.isConditionalExpression(condition) ? ['(', condition, ')'] : [condition];
    const checks = headerChecks(file);
    return (indent) => {
      const inner = indent + layout.step;
      const value = object(lists.map(quoted), inner, true);
      const allowed = ['() => (', ...(isAlways ? value : [...test, ' ? ', ...value, ' : {}']), ')'];
      return [
        `${checks}(${layout.eol}${inner}`,
        ...core(inner),
        `,${layout.eol}${inner}`,
        ...allowed,
        `${layout.trailingComma}${layout.eol}${indent})`,
      ];
    };
  }

  /** The expression that adapts a handler to Node's request and response. */
  adapted(handler: Code): Code {
    const { imports, layout } = this.rewrite.fileOf(this.served.creation);
    const [limit] = this.named(/^maxRequestBodySize$/);
    const adapter = imports.value('toNodeHandler', 'node');
    return (indent) => [`${adapter}(`, ...handler(indent), ...(limit ? [', ', ...layout.braces(limit)] : []), ')'];
  }
}
