// A bundle of its own, since Node runs it on the module loader's thread.
import type { InitializeHook, LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { adaptReads, type Compiled, type Sources } from './adapt-reads.js';

let compiled: Compiled;
let sources: Sources;

export const initialize: InitializeHook<{ compiled: Compiled; sources: Sources }> = (data) => {
  ({ compiled, sources } = data);
  adaptReads(compiled);
};

export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const source = resolved.url.startsWith('file:') ? sources.get(fileURLToPath(resolved.url)) : undefined;
  return source === undefined ? resolved : nextResolve(pathToFileURL(source).href, context);
};

/** Puts the compiled text in place of a file's own. CommonJS has no source here: it is read later. */
export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  const source = url.startsWith('file:') && loaded.source ? compiled.get(fileURLToPath(url)) : undefined;
  return source === undefined ? loaded : { ...loaded, source };
};
