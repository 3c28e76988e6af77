// Stands in for the event store among v1's examples, which v2 does not ship.
import type { GeneratedModule } from '../../src/rule/generated.js';
import { SCOPE } from '../../src/sdk/packages.js';

export const STORE_NAME = 'InMemoryEventStore';

export const EVENT_STORE: GeneratedModule = {
  name: 'mcp-event-store',
  write(user) {
    const { source, imports } = user;
    const typed = (code: string): string => user.typed(code);
    const message = source.isTypeScript ? 'JSONRPCMessage' : `import('${SCOPE}/server').JSONRPCMessage`;
    const [entry, sender] = [
      `{ streamId: string; message: ${message} }`,
      `{ send: (id: string, message: ${message}) => Promise<void> }`,
    ];
    const tags = (...lines: string[]): string =>
      source.isTypeScript ? '' : `  /**\n${lines.map((line) => `   * ${line}\n`).join('')}   */\n`;
    return `${typed(`import type { JSONRPCMessage } from '${SCOPE}/server';\n\n`)}/** Keeps every event in memory, so that a client can resume a stream. */
${imports.isCommonJs ? '' : 'export '}class ${STORE_NAME} {
${tags(`@type {Map<string, ${entry}>}`)}  ${typed('private readonly ')}events = new Map${typed(`<string, ${entry}>`)}();

${tags('@param {string} streamId', `@param {${message}} message`)}  storeEvent(streamId${typed(': string')}, message${typed(`: ${message}`)})${typed(': Promise<string>')} {
    const id = \`\${streamId}_\${globalThis.crypto.randomUUID()}\`;
    this.events.set(id, { streamId, message });
    return Promise.resolve(id);
  }

${tags('@param {string} lastId', `@param {${sender}} sender`)}  async replayEventsAfter(lastId${typed(': string')}, sender${typed(`: ${sender}`)})${typed(': Promise<string>')} {
    const streamId = this.events.get(lastId)?.streamId;
    // The GET stream has the same name in every session, so a replay of it could hold another client's events.
    if (!streamId || streamId.startsWith('_')) return '';
    let isMissed = false;
    for (const [id, event] of this.events) {
      if (isMissed && event.streamId === streamId) await sender.send(id, event.message);
      if (id === lastId) isMissed = true;
    }
    return streamId;
  }
}
${imports.isCommonJs ? `\nmodule.exports = { ${STORE_NAME} };\n` : ''}`;
  },
};
