import { ts } from 'ts-morph';
import { type Edit, type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import {
  type Access,
  accessedName,
  accessOn,
  assignedTo,
  bindingKey,
  callOf,
  FALLBACKS,
  isCondition,
  isOperation,
  propertyValue,
  takesAnyExpression,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import type { Source } from '../../src/syntax/source.js';
import { CONTEXT, findSdk } from '../../src/trace/index.js';
import { contextsOf } from './contexts.js';
import { bySource } from './handlers.js';
import { requestInfoHelper, webRequest } from './request-info.js';

const message = 'The HTTP request is a web Request, whose headers are read with get()';

/** Such code expects a list of values too, and would not compile on a plain string. */
function isToldApartByType({ trace, source }: FileContext, read: ts.Node): boolean {
  return source.isTypeScript && trace.uses(read).some(({ parent }) => ts.isTypeOfExpression(parent));
}

/** `get()` gives null where an index gave undefined. */
function readWithGet(file: FileContext, read: Access, headers: Part[]): Edit {
  const key = ts.isElementAccessExpression(read) ? read.argumentExpression : file.layout.string(read.name.text);
  const call = [...headers, read.questionDotToken ? '?.get(' : '.get(', key, ')'];
  const { parent } = read;
  const isNullAsGood =
    isCondition(read) || (isOperation(parent, ...FALLBACKS) && parent.left === read) || ts.isNonNullExpression(parent);
  if (isNullAsGood) return replace(read, ...call);
  return takesAnyExpression(read)
    ? replace(read, ...call, ' ?? undefined')
    : replace(read, '(', ...call, ' ?? undefined)');
}

/** `node` gave v1's `requestInfo`, and `request` gives the Request. */
function rewrite(file: FileContext, node: ts.Node, request: Part[]): Edit {
  const member = accessOn(node);
  const headers = member && accessedName(member) === 'headers' ? member : undefined;
  if (isCondition(headers ?? node)) return replace(node, ...request);
  const read = headers && accessOn(headers);
  const isPlain = headers?.expression === node && read?.expression === headers && !callOf(read) && !assignedTo(read);
  // A name with capitals never matched on v1, and get() would find it.
  if (read && isPlain && !/[A-Z]/.test(accessedName(read) ?? '') && !isToldApartByType(file, read)) {
    return readWithGet(file, read, [...request, `${headers.questionDotToken ? '?' : ''}.headers`]);
  }
  return replace(node, `${requestInfoHelper(file)}(`, ...request, ')');
}

/** Where code that is already on v2 still indexes the headers, as the official codemod leaves it. */
function indexedHeaders({ sources, trace }: Subproject): Map<Source, Access[]> {
  const reads = sources
    .flatMap((source) =>
      source.named('req').length > 0 && source.named('http').length > 0 ? source.accesses('headers') : [],
    )
    .filter((access) => trace.sdk(access, `${CONTEXT}.http.req.headers`))
    .flatMap(trace.uses)
    .flatMap((use) => accessOn(use) ?? [])
    .filter((read) => !callOf(read) && !assignedTo(read) && !ts.isTypeOfExpression(read.parent));
  return bySource(new Set(reads), (read) => read);
}

export const requestHeaders: Rule = {
  id: 'request-headers',
  summary: 'Read headers from the web `Request`',
  details: `\`requestInfo.headers['x']\` would silently give \`undefined\`. It becomes \`get('x')\`, and a missing header stays \`undefined\`.
Where the headers are used as an object, a small function makes that object.`,
  trigger: /\brequestInfo\b|\.req\??\.headers/,
  alsoVisits: (subproject) => subproject.fact(indexedHeaders).keys(),
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    for (const name of source.named('requestInfo')) {
      const { parent } = name;
      if (
        trace.sdk(ts.isPropertyAccessExpression(parent) ? parent.expression : name, 'MessageExtraInfo') &&
        ts.isPropertyAccessExpression(parent) &&
        parent.name === name
      ) {
        yield {
          at: parent,
          message,
          fix: [rewrite(file, parent, [parent.expression, parent.questionDotToken ? '?.request' : '.request'])],
        };
      }
      const isWritten =
        (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) && parent.name === name;
      if (isWritten && trace.uses(parent.parent).some((use) => findSdk(trace.expected(use), 'MessageExtraInfo'))) {
        yield { at: parent, message, fix: [replace(parent, 'request: ', ...webRequest(file, propertyValue(parent)))] };
      }
      if (
        !ts.isBindingElement(parent) ||
        bindingKey(parent) !== 'requestInfo' ||
        (parent.propertyName ?? parent.name) !== name
      )
        continue;
      if (!contextsOf(subproject).includes(trace.declaration(parent.parent.parent))) continue;
      if (ts.isIdentifier(parent.name) && !parent.initializer) {
        const fix = referencesTo(parent).map((reference) =>
          ts.isShorthandPropertyAssignment(reference.parent)
            ? replace(reference, `${reference.text}: ${requestInfoHelper(file)}(${reference.text})`)
            : rewrite(file, reference, [reference.text]),
        );
        yield { at: parent, message, fix };
      } else
        yield {
          at: parent,
          message: 'requestInfo is a web Request in v2, and cannot be destructured like this',
          advice: 'Take it whole, read its members in the body of the function, and run again.',
          blocks: true,
        };
    }
    for (const access of source.accesses('requestInfo')) {
      if (!contextsOf(subproject).includes(trace.shallow(access.expression))) continue;
      if (assignedTo(access)) {
        yield {
          at: access,
          message: 'requestInfo is replaced',
          advice: 'Pass the headers in another way, and run again.',
          blocks: true,
        };
        continue;
      }
      const link = ts.isNonNullExpression(access.parent) ? '!.' : '?.';
      yield {
        at: access,
        message,
        fix: [rewrite(file, access, [access.expression, `${access.questionDotToken ? '?' : ''}.http${link}req`])],
      };
    }
    for (const read of subproject.fact(indexedHeaders).get(source) ?? []) {
      const isHeaders = trace
        .values(read.expression)
        .every((value) => value.kind === 'sdk' || value.kind === 'primitive');
      if (isHeaders) yield { at: read, message, fix: [readWithGet(file, read, [read.expression])] };
      else
        yield { at: read, message, advice: 'Give this code a Headers object on every path, and read it with get().' };
    }
  },
};
