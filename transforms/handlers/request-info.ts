// v1's `requestInfo` was a plain object. v2 has a web `Request` in its place.

import { ts } from 'ts-morph';
import type { Part } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { GeneratedModule } from '../../src/rule/generated.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { propertyOf, propertyValue, unwrap } from '../../src/syntax/nodes.js';
import { isTestPath } from '../../src/syntax/source.js';

const NAME = 'requestInfoOf';
const TYPE = 'PlainRequest';
export const HEADERS_TYPE = 'Record<string, string | string[] | undefined>';
export const REQUEST_INFO_TYPE = `{ headers: ${HEADERS_TYPE}; url?: URL }`;

// With the `DOM` library and no `DOM.Iterable`, TypeScript cannot iterate over headers.
const COPY_HEADERS = `: ${HEADERS_TYPE} = {};
  request.headers.forEach((value, key) => {
    headers[key] = value;
  });`;

function converter(file: FileContext, name: string, info: string, keyword = ''): string {
  const signatures = `${keyword}function ${name}(request: globalThis.Request): ${info};
${keyword}function ${name}(request: globalThis.Request | undefined): ${info} | undefined;
`;
  return `${file.typed(`type ${info} = ${REQUEST_INFO_TYPE};\n\n`)}${file.doc('The HTTP request, with its headers as a plain object.', '@param {globalThis.Request | undefined} request')}
${file.typed(signatures)}${keyword}function ${name}(request${file.typed(': globalThis.Request | undefined')})${file.typed(`: ${info} | undefined`)} {
  if (!request) return undefined;
  const headers${file.source.isTypeScript ? COPY_HEADERS : ' = Object.fromEntries(request.headers);'}
  return { headers, url: new URL(request.url) };
}`;
}

const SHARED: GeneratedModule = {
  name: 'request-info',
  write: (user) =>
    user.imports.isCommonJs
      ? `${converter(user, NAME, TYPE)}\n\nmodule.exports = { ${NAME} };\n`
      : `${converter(user, NAME, TYPE, 'export ')}\n`,
};

/** A read of `requestInfo` that is more than that of one header by a name in lower case. */
const WHOLE_READ = /\brequestInfo\b(?!\??:|\??\.headers\s*(\??\.[a-z_]+\b(?!\()|(\?\.)?\[['"][a-z\d-]+['"]\]))/;

function isNeededOften({ sources, documents }: Subproject): boolean {
  if (documents.some(({ path, text }) => path.includes(SHARED.name) && text.includes(`function ${NAME}(`))) return true;
  return sources.filter(({ path, text }) => !isTestPath(path) && WHOLE_READ.test(text)).length > 1;
}

/** The name of a function that turns the one into the other. */
export function requestInfoHelper(file: FileContext): string {
  if (file.subproject.fact(isNeededOften)) return file.imports.need(SHARED, NAME, false);
  return file.helper(NAME, (name) => converter(file, name, file.freeName(TYPE)));
}

/** A web Request in place of a `requestInfo` that the project makes itself. */
export function webRequest({ layout, source }: FileContext, info: ts.Node): Part[] {
  const literal = unwrap(info);
  const member = (key: string): Part[] | undefined => {
    if (!ts.isObjectLiteralExpression(literal)) return [info, `.${key}`];
    const property = propertyOf(literal, key);
    return property && [propertyValue(property)];
  };
  const url = ts.isObjectLiteralExpression(literal) ? member('url') : undefined;
  const headers = member('headers');
  const isInPlace = headers?.length === 1 && ts.isObjectLiteralExpression(headers[0] as ts.Node);
  const cast = source.isTypeScript && !isInPlace ? ' as Record<string, string>' : '';
  const name = source.named('Request').length > 0 ? 'globalThis.Request' : 'Request';
  return [
    `new ${name}(`,
    ...(url ?? [layout.string('http://localhost/mcp')]),
    ...(headers ? [', ', ...layout.braces('headers: ', ...headers, cast)] : []),
    ')',
  ];
}
