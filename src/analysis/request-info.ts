// v1's `requestInfo` was a plain object. v2 has a web `Request` in its place.
import type { FileContext } from '../core/file-context.js';

export const HEADERS_TYPE = 'Record<string, string | string[] | undefined>';
export const REQUEST_INFO_TYPE = `{ headers: ${HEADERS_TYPE}; url?: URL }`;

/** The name of a function in the file that turns the one into the other. */
export function requestInfoHelper(file: FileContext): string {
  return file.helper('requestInfoOf', (name) => {
    const info = file.freeName('PlainRequest');
    const signatures = `function ${name}(request: globalThis.Request): ${info};
function ${name}(request: globalThis.Request | undefined): ${info} | undefined;
`;
    return `${file.typed(`type ${info} = ${REQUEST_INFO_TYPE};\n\n`)}/** The HTTP request, with its headers as a plain object. */
${file.typed(signatures)}function ${name}(request${file.typed(': globalThis.Request | undefined')})${file.typed(`: ${info} | undefined`)} {
  if (!request) return undefined;
  const headers${file.typed(`: ${info}['headers']`)} = {};
  request.headers.forEach((value, key) => {
    headers[key] = value;
  });
  return { headers, url: new URL(request.url) };
}`;
  });
}
