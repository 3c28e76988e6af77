// A bundle of its own, since Node runs it on the module loader's thread.
import type { ResolveHook } from 'node:module';
import { ADAPT_KEY, sdkModuleAt } from './sdk-modules.js';

/** Swaps each of the SDK's server modules for one that re-exports it and shows it to the host. */
export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const resolved = await nextResolve(specifier, context);
  const sdkModule = sdkModuleAt(resolved.url);
  if (!sdkModule || context.parentURL?.startsWith('data:')) return resolved;
  const url = JSON.stringify(resolved.url);
  const source = [
    `import * as real from ${url};`,
    `export * from ${url};`,
    `export const { ${sdkModule.replaced} } = globalThis[Symbol.for('${ADAPT_KEY}')](real, ${sdkModule.sdk});`,
  ].join('');
  return { url: `data:text/javascript;base64,${Buffer.from(source).toString('base64')}`, shortCircuit: true };
};
