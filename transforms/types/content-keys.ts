import { ts } from 'ts-morph';
import { originsOf } from '../../src/rule/origins.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { CONTENT_KEYS } from '../../src/sdk/protocol.js';
import {
  accessedName,
  accessOn,
  assignedTo,
  callOf,
  functionReturning,
  keyOf,
  methodName,
  propertyOf,
  propertyValue,
  receiverOf,
  stringOf,
} from '../../src/syntax/nodes.js';
import { isTestPath, type Source, sourceOf } from '../../src/syntax/source.js';
import { findSdk, sdkCalls, type Tracer, usesOf } from '../../src/trace/index.js';
import { usesV1 } from '../errors/requests.js';

const BLOCK_TYPE =
  /^((Text|Image|Audio)Content|EmbeddedResource|ResourceLink|ContentBlock|CallToolResult\.content\[\d*\])$/;
const MAKES_BLOCK = /\btype['"]?:\s*['"](text|image|audio|resource)/;
const ANY_KEY = new Set(Object.values(CONTENT_KEYS).flat());

/** The keys of a literal that looks like a content block, other than those of its kind. */
function unknownKeys(trace: Tracer, literal: ts.ObjectLiteralExpression): ts.Node[] {
  const type = propertyOf(literal, 'type');
  const known = CONTENT_KEYS[stringOf(type && propertyValue(type)) ?? ''];
  if (!known) return [];
  const isUnknown = (key: string | undefined): boolean => key !== undefined && !known.includes(key);
  const written = literal.properties.flatMap(({ name }) => (name && isUnknown(keyOf(name)) ? name : []));
  if (!ts.isVariableDeclaration(literal.parent)) return written;
  const accesses = trace.uses(literal).flatMap((use) => accessOn(use) ?? []);
  return [...written, ...accesses.filter((it) => assignedTo(it) && isUnknown(accessedName(it)))];
}

/** Other APIs have blocks of the same form, so it has to be typed as the SDK's or be in the content of a result. */
function isSent(trace: Tracer, literal: ts.ObjectLiteralExpression): boolean {
  const uses = trace.uses(literal);
  if (uses.some((use) => findSdk(trace.expected(use), BLOCK_TYPE))) return true;
  const lists = uses.flatMap((use) => {
    const { parent } = use;
    if (ts.isArrayLiteralExpression(parent)) return parent;
    const isPushed = ts.isCallExpression(parent) && /^(push|unshift)$/.test(methodName(parent) ?? '');
    if (isPushed) return originsOf(trace, receiverOf(parent) as ts.Node);
    const mapper = functionReturning(use)?.parent;
    return mapper && methodName(mapper) === 'map' ? mapper : [];
  });
  return lists
    .flatMap((list) => trace.uses(list))
    .some(({ parent }) => {
      const result = keyOf((parent as ts.PropertyAssignment).name) === 'content' ? parent.parent : undefined;
      if (!result || !ts.isObjectLiteralExpression(result) || propertyOf(result, 'role')) return false;
      return trace.uses(result).some((use) => functionReturning(use));
    });
}

/** Reads of such keys in what `callTool()` gives. */
function unknownReads(trace: Tracer, source: Source): ts.Node[] {
  return sdkCalls(trace, source, 'callTool', 'Client')
    .flatMap(({ call, v1 }) => (v1 ? trace.uses(call) : []))
    .flatMap((use) => accessOn(use) ?? [])
    .filter((access) => accessedName(access) === 'content')
    .flatMap((content) => usesOf(trace, content, { depth: 1 }))
    .flatMap((block) => accessOn(block) ?? [])
    .filter((read) => !ANY_KEY.has(accessedName(read) ?? 'type') && !callOf(read) && sourceOf(read) === source);
}

export const contentKeys: Rule = {
  id: 'content-keys',
  summary: 'Keep on v1 what sends or reads keys of its own on content blocks',
  details:
    'Up to 1.23 they reached the client. v2 strips them from the result of a tool, and has no setting to keep them.',
  alsoVisits: (subproject) =>
    subproject.isV1Before('1.24.0')
      ? subproject.documents
          .filter(({ path, text }) => !isTestPath(path) && MAKES_BLOCK.test(text))
          .flatMap(({ path }) => subproject.project.source(path) ?? [])
      : [],
  *check({ source, trace, subproject, isTest }): Iterable<Report> {
    if (isTest || !subproject.isV1Before('1.24.0') || !subproject.sharedFact(usesV1)) return;
    const sent = source
      .named('type')
      .map(({ parent }) => parent.parent)
      .filter(ts.isObjectLiteralExpression)
      .flatMap((literal) => {
        const keys = unknownKeys(trace, literal);
        return keys.length > 0 && isSent(trace, literal) ? keys : [];
      });
    for (const at of [...new Set(sent), ...(subproject.isV1Before('1.23.0') ? unknownReads(trace, source) : [])])
      yield {
        at,
        message: 'v2 strips this key from a content block, since the protocol does not have it',
        advice: 'Put it under `_meta`, which is kept, or take it out if no client reads it. Then run again.',
        blocks: true,
      };
  },
};
