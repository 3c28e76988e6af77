import { ts } from 'ts-morph';
import { type Edit, type Part, wrap } from '../../src/edit/edits.js';
import { type Row, regroup } from '../../src/edit/regroup.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { CONTEXT_MEMBERS } from '../../src/sdk/protocol.js';
import {
  descendants,
  type FunctionNode,
  isCast,
  isFunction,
  isUndefined,
  keyOf,
  outermost,
  propertyOf,
  propertyValue,
  returnedBy,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath } from '../../src/syntax/source.js';
import { CONTEXT, UNDEFINED } from '../../src/trace/index.js';
import { contextsOf, hasMovedMember, NAMES_MOVED_MEMBER } from '../handlers/contexts.js';
import { webRequest } from '../handlers/request-info.js';
import { REQUEST_STATE, storedHandlerCalls } from './handlers-by-key.js';

const REQUIRED_ON_V1 = ['signal', 'requestId', 'sendNotification', 'sendRequest'];
const UNAVAILABLE = `() => Promise.reject(new Error('Not available in this context'))`;
const NEW_IN_V2 = [
  `method: 'tools/call'`,
  REQUEST_STATE,
  'log: async () => {}',
  `elicitInput: ${UNAVAILABLE}`,
  `requestSampling: ${UNAVAILABLE}`,
];
const SENT: Record<string, string> = { sendNotification: 'ServerNotification', sendRequest: 'ServerRequest' };

/** Whether a context with no `mcpReq` would make the project's code throw, where v1 code read undefined. */
function readsMcpReq({ siblings, trace }: Subproject): boolean {
  const names = [...CONTEXT_MEMBERS].flatMap(([name, { group }]) => (group === 'mcpReq' ? name : []));
  return siblings.some((subproject) =>
    subproject.sources.some(
      (source) =>
        !isTestPath(source.path) &&
        names
          .flatMap((name) => source.named(name))
          .some(({ parent }) => {
            const values = ts.isBindingElement(parent)
              ? trace.declaration(parent.parent.parent)
              : ts.isPropertyAccessExpression(parent)
                ? trace.shallow(parent.expression)
                : [];
            return contextsOf(subproject).includes(values);
          }),
    ),
  );
}

/** Whether the compiler holds the literal to the whole type of a context. */
function isCheckedInFull({ source, trace }: FileContext, literal: ts.ObjectLiteralExpression): boolean {
  const isErased = (use: ts.Node): boolean =>
    isCast(use) && /^(any|unknown|never)$/.test(use.type.getText()) && outermost(use) === outermost(literal);
  const isTyped = trace
    .uses(literal)
    .some((use) => trace.expected(use).some((it) => it.kind === 'sdk' && it.path === CONTEXT));
  return (
    source.isTypeScript &&
    isTyped &&
    REQUIRED_ON_V1.every((key) => propertyOf(literal, key)) &&
    !trace.uses(literal).some(isErased)
  );
}

function goesToStoredHandler({ subproject }: FileContext, literal: ts.ObjectLiteralExpression): boolean {
  const calls: ts.Node[] = [...subproject.fact(storedHandlerCalls).values()].flat();
  return (
    calls.length > 0 &&
    contextsOf(subproject)
      .placesOf(literal)
      .some(({ parent }) => calls.includes(parent))
  );
}

/** v2 lets a handler send any message, so a function that was typed for the server's own needs its types, and a cast. */
function sender(file: FileContext, fn: FunctionNode, key: string, name: string): { parts: Part[]; edits: Edit[] } {
  const { layout, imports, source } = file;
  const isTyped = (parameter: ts.ParameterDeclaration): boolean =>
    parameter.type !== undefined || referencesTo(parameter).length > 0;
  const needsCast = fn.parameters.some(isTyped) || (key === 'sendRequest' && returnedBy(fn).length > 0);
  if (!needsCast && key === 'sendNotification') return { parts: [fn], edits: [] };
  const isBare = source.text[fn.parameters.pos - 1] !== '(';
  const edits = fn.parameters.flatMap((parameter, index) => {
    if (parameter.type || parameter.initializer) return [];
    const type =
      index === 0 && isTyped(parameter)
        ? imports.type(SENT[key] as string)
        : parameter.dotDotDotToken
          ? 'unknown[]'
          : 'unknown';
    return wrap(parameter, isBare ? '(' : '', `: ${type}${isBare ? ')' : ''}`);
  });
  const member = `${imports.type(CONTEXT, 'server')}[${layout.string('mcpReq')}][${layout.string(name)}]`;
  return { parts: needsCast ? ['(', fn, `) as ${member}`] : [fn], edits };
}

function convert(file: FileContext, literal: ts.ObjectLiteralExpression): Report {
  const { layout, trace, subproject } = file;
  const isFull = isCheckedInFull(file, literal);
  const groups = new Set<string>(
    literal.properties.flatMap((property) => CONTEXT_MEMBERS.get(keyOf(property.name) ?? '')?.group ?? []),
  );
  const spreads = literal.properties
    .filter(ts.isSpreadAssignment)
    .filter((it) => contextsOf(subproject).includes(trace.shallow(it.expression)));
  const fix: Edit[] = [];
  const rows: Row[] = [];
  for (const node of literal.properties) {
    const key = keyOf(node.name) ?? '';
    const to = CONTEXT_MEMBERS.get(key);
    const value = propertyValue(node);
    if (!to || !node.name) {
      rows.push({ node, parts: [node] });
      const link = ts.isSpreadAssignment(node) && trace.shallow(value).includes(UNDEFINED) ? '?.' : '.';
      if (spreads.includes(node as ts.SpreadAssignment))
        rows.push(...[...groups].map((group) => ({ group, parts: ['...', value, link + group] })));
    } else if (value === node)
      rows.push({
        node,
        group: to.group,
        parts: [
          file.source.text.slice(node.getStart(), node.name.getStart()),
          to.name,
          { start: node.name.end, end: node.end },
        ],
      });
    else if (isFull && key in SENT && isFunction(value) && value.parameters.length > 0) {
      const { parts, edits } = sender(file, value, key, to.name);
      fix.push(...edits);
      rows.push({ node, group: to.group, parts: [`${to.name}: `, ...parts] });
    } else {
      const parts = key === 'requestInfo' && !isUndefined(value) ? webRequest(file, value) : [value];
      rows.push({
        node,
        group: to.group,
        parts: ts.isShorthandPropertyAssignment(node) && key === to.name ? parts : [`${to.name}: `, ...parts],
      });
    }
  }
  const missing = isFull ? NEW_IN_V2 : goesToStoredHandler(file, literal) ? [REQUEST_STATE] : [];
  const added = missing.map((code) => ({ group: 'mcpReq', parts: [layout.code(code)] }));
  const firstSpread = rows.findIndex((row) => row.group === 'mcpReq' && !row.node);
  rows.splice(firstSpread < 0 ? rows.length : firstSpread, 0, ...added);
  if (lacksMcpReq(file, literal)) rows.push({ group: 'mcpReq', parts: [] });
  fix.push(
    regroup(layout, literal, literal.properties, rows, {
      around: (group) => [`${group}: `, ''],
      separator: ',',
      isLast: spreads.length > 0,
    }),
  );
  return {
    at: literal,
    message: 'This object is used as the context of a handler, which has another shape in v2',
    fix,
  };
}

function lacksMcpReq({ isTest, subproject }: FileContext, literal: ts.ObjectLiteralExpression): boolean {
  const provides = (property: ts.ObjectLiteralElementLike): boolean => {
    const key = keyOf(property.name) ?? '';
    return ts.isSpreadAssignment(property) || key === 'mcpReq' || CONTEXT_MEMBERS.get(key)?.group === 'mcpReq';
  };
  const isPartOfAnother = (): boolean =>
    contextsOf(subproject)
      .placesOf(literal)
      .some(({ parent }) => ts.isSpreadAssignment(parent));
  return isTest && !literal.properties.some(provides) && subproject.sharedFact(readsMcpReq) && !isPartOfAnother();
}

export const handMadeContexts: Rule = {
  id: 'hand-made-contexts',
  summary: 'Give objects that stand for a context the v2 shape',
  details: `An object counts if it is passed to a handler, typed as a context, or copied from one. Where it is checked against the whole
type, it also gets the members that are new in v2.`,
  trigger: NAMES_MOVED_MEMBER,
  triggerInTests: /\{\s*\}\s*(as\b|\))|\bsessionId\b/,
  *check(file): Iterable<Report> {
    const { source, subproject } = file;
    const named = [...CONTEXT_MEMBERS.keys()].flatMap((name) => source.named(name)).map(({ parent }) => parent.parent);
    const isBare = (it: ts.ObjectLiteralExpression): boolean =>
      it.properties.every((property) => keyOf(property.name) === 'sessionId');
    const bare =
      file.isTest && (subproject.sharedFact(readsMcpReq) || subproject.fact(storedHandlerCalls).size > 0)
        ? descendants(source.tree, ts.isObjectLiteralExpression).filter(isBare)
        : [];
    for (const literal of new Set([...named.filter(ts.isObjectLiteralExpression), ...bare])) {
      const mayChange =
        hasMovedMember(literal.properties) || lacksMcpReq(file, literal) || goesToStoredHandler(file, literal);
      if (mayChange && contextsOf(subproject).isHandMade(literal)) yield convert(file, literal);
    }
  },
};
