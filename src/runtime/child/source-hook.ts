// A bundle of its own, since Node runs it on the module loader's thread.
import type { InitializeHook, LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { adaptReads, type Compiled } from './adapt-reads.js';

let compiled: Compiled;

export const initialize: InitializeHook<Compiled> = (texts) => {
  compiled = texts;
  adaptReads(compiled);
};

/** Puts the compiled text in place of a file's own. CommonJS has no source here: it is read later. */
export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  const source = url.startsWith('file:') && loaded.source ? compiled.get(fileURLToPath(url)) : undefined;
  return source === undefined ? loaded : { ...loaded, source };
};
