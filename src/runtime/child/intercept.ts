import Module, { register } from 'node:module';
import { ADAPT_KEY, sdkModuleAt } from './sdk-modules.js';
import { type SdkExports, wrapMethod } from './sdk-shapes.js';

/** Patches one module of the SDK, and returns those of its exports that it replaces. */
export type Adapter = (real: SdkExports, sdk: 1 | 2) => SdkExports;

const loader = Module as unknown as { _resolveFilename(...args: unknown[]): string };

/** Shows `adapt` each server module that the project loads, in the very copy and format that it resolves. */
export function interceptSdk(adapt: Adapter): void {
  const adapted = new WeakMap<SdkExports, SdkExports>();
  const adaptOnce: Adapter = (real, sdk) => {
    const exports = adapted.get(real) ?? { ...real, ...adapt(real, sdk) };
    adapted.set(real, exports);
    return exports;
  };
  Reflect.set(globalThis, Symbol.for(ADAPT_KEY), adaptOnce);
  register(new URL('./import-hook.cjs', import.meta.url));
  wrapMethod(Module, '_load', (_self, args, load) => {
    const real = load(...args) as SdkExports;
    const [request, parent] = args as [string, Module | undefined];
    if (!`${request} ${parent?.filename}`.includes('@modelcontextprotocol')) return real;
    const sdkModule = sdkModuleAt(loader._resolveFilename(request, parent));
    if (!sdkModule) return real;
    const exports = adaptOnce(real, sdkModule.sdk);
    if (sdkModule.replaced.length === 0) return real;
    return Object.defineProperty(exports, '__esModule', { value: true });
  });
}
