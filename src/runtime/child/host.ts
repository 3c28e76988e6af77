// The child process: it loads the user's entry, unmodified, and does what the command asks with the servers in it.
import { createServer } from 'node:http';
import { type FetchLikeMcpHandler, toNodeHandler } from '@modelcontextprotocol/node';
import type { Commands, HostCommand, HostEvent, HostSettings, Reply } from '../messages.js';
import { adoptExports } from './adopt-exports.js';
import { adoptBundled } from './bundled-server.js';
import { Capture } from './capture.js';
import { confineChildren, confineListeners } from './confine.js';
import { interceptSdk } from './intercept.js';
import { enableTypeScript, loadEntry } from './load-entry.js';
import { Recorders } from './recorders.js';
import { wrapMethod } from './sdk-shapes.js';
import { hostStatelessly } from './stateless-http.js';

const OVERLAP_MS = 60;

const [settingsJson = '', ...serverArgs] = process.argv.slice(2);
const settings: HostSettings = JSON.parse(settingsJson);
const tell: (event: HostEvent) => void = process.send?.bind(process) ?? (() => {});
const recorders = new Recorders(settings.capture ? 0 : OVERLAP_MS);
const capture = new Capture(() => tell({ type: 'captured' }));
let exported: unknown;

const commands: Commands = {
  async adopt() {
    if (capture.hasSeenSdk || process.stdin.listenerCount('data') === 0) return adoptExports(capture, exported);
    // It waits for input with no SDK that we can see, as one with the SDK bundled in does.
    const bundled = await adoptBundled(settings.record ? recorders : undefined);
    if (bundled) capture.servers.push(bundled);
    if (bundled) tell({ type: 'captured' });
    tell({ type: 'idle' });
    return [];
  },
  host: (port) => hostStatelessly(capture, port, (server) => recorders.methodsOf(server)),
  async ask(server, calls) {
    const replies: Reply[] = [];
    for (const call of calls) replies.push((await capture.servers[server]?.connection.ask(call)) ?? {});
    return replies;
  },
  async useRealHandlers() {
    recorders.isOn = false;
  },
  async setErrand(errand) {
    recorders.errand = errand ?? undefined;
  },
};

/** Workers, Deno and Bun serve a default export that has `fetch`. */
function serveFetchExport(): void {
  const handler = (exported as { default?: Partial<FetchLikeMcpHandler> } | undefined)?.default;
  if (typeof handler?.fetch === 'function') createServer(toNodeHandler(handler as FetchLikeMcpHandler)).listen();
}

async function start(): Promise<void> {
  confineListeners((port) => tell({ type: 'listening', port }));
  confineChildren();
  if (settings.typescript) await enableTypeScript(settings);
  interceptSdk((module, sdk) => ({
    // Recorders go on last, so that they also see a connection that is captured.
    ...(settings.capture && capture.install(module, sdk)),
    ...(settings.record ? recorders.install(module) : {}),
  }));
  exported = await loadEntry(settings.entry, serverArgs);
  serveFetchExport();
  tell({ type: 'loaded' });
}

process.on('message', ({ id, name, args }: HostCommand) => {
  Reflect.apply(commands[name], commands, args).then(
    (value: unknown) => tell({ type: 'done', id, value }),
    (error: Error) => tell({ type: 'done', id, error: error.message }),
  );
});
// The command was killed outright, so nobody else will end this process group.
process.on('disconnect', () => process.kill(process.platform === 'win32' ? process.pid : 0, 'SIGKILL'));
// The entry must not take this channel for its own, and it must not hide that the entry has nothing left to do.
process.send = undefined;
process.channel?.unref();
// With its own transport the entry would not run out of work, so its handlers of `beforeExit` must not hear of it.
wrapMethod(process, 'emit', (_self, event, emit) => {
  if (event[0] !== 'beforeExit') return emit(...event);
  process.channel?.ref();
  tell({ type: 'idle' });
  return true;
});

start().catch((error) => {
  console.error(error);
  process.exit(1);
});
