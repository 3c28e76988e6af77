type PlainRequest = { headers: Record<string, string | string[] | undefined>; url?: URL };

/** The HTTP request, with its headers as a plain object. */
export function requestInfoOf(request: globalThis.Request): PlainRequest;
export function requestInfoOf(request: globalThis.Request | undefined): PlainRequest | undefined;
export function requestInfoOf(request: globalThis.Request | undefined): PlainRequest | undefined {
  if (!request) return undefined;
  const headers: Record<string, string | string[] | undefined> = {};
  request.headers.forEach((value, key) => {
    headers[key] = value;
  });
  return { headers, url: new URL(request.url) };
}
