import type { Capture } from './capture.js';

const FACTORY_NAME = /^(default$|(create|build|make|get|new)\w*(server|mcp))/i;

/** CommonJS may export the thing itself, and seen through `import` it hides its exports under `default`. */
function namedExports(exported: unknown): [string, unknown][] {
  const entries = Object.entries(exported ?? {});
  const inner = entries.find(([name]) => name === 'default')?.[1];
  return [['default', exported], ...entries, ...Object.entries(inner ?? {})];
}

/** Calling an export runs its code, so only those that look like a factory are tried. What they return decides. */
function looksLikeFactory(name: string, value: unknown): value is (...args: unknown[]) => unknown {
  const source = typeof value === 'function' ? Function.prototype.toString.call(value) : 'class';
  return !source.startsWith('class') && (FACTORY_NAME.test(name) || /\bnew [\w.()$, ]*\b(Mcp)?Server\b/.test(source));
}

/** Captures the server of an entry that connects none. Returns why each factory that was tried failed. */
export async function adoptExports(capture: Capture, exported: unknown): Promise<string[]> {
  const exports = capture.hasSeenSdk ? namedExports(exported) : [];
  const failures: string[] = [];
  const attempt = async (name: string, adopt: () => Promise<boolean>): Promise<void> => {
    try {
      if (capture.servers.length === 0 && !(await adopt())) failures.push(`${name} returned no server`);
    } catch (error) {
      failures.push(`${name} threw ${error}`);
    }
  };
  for (const factory of capture.httpFactories) {
    await attempt('The factory of createMcpHandler', async () =>
      capture.adopt(await factory({ era: 'legacy' }), { serving: 'http', factory }),
    );
  }
  for (const [, value] of exports) await capture.adopt(value, { serving: 'export' });
  for (const [name, value] of exports) {
    if (!looksLikeFactory(name, value)) continue;
    await attempt(`The export ${name}`, async () => capture.adopt(await value(), { serving: 'export' }));
  }
  return failures;
}
