import { InMemoryEventStore as V1Store } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { expect, test } from 'vitest';
import { migrate } from '../rules/migrate.js';

const { plan, after } = migrate({
  'package.json': JSON.stringify({ type: 'module', dependencies: { '@modelcontextprotocol/sdk': '^1.32.3' } }),
  'main.js': `import { InMemoryEventStore as Store } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
export const store = new Store();
`,
});

async function replays(store) {
  const streams = ['a', 'b', '_GET_stream', 'a', '_GET_stream', 'b', 'a'];
  const ids = [];
  for (const [id, stream] of streams.entries()) ids.push(await store.storeEvent(stream, { id }));
  const results = [];
  for (const last of [...ids, 'a_unknown', '']) {
    const sent = [];
    const stream = await store.replayEventsAfter(last, {
      send: (id, message) => sent.push([ids.indexOf(id), message]),
    });
    results.push({ stream, sent });
  }
  return results;
}

test("the generated event store replays what v1's did", async () => {
  expect(plan.findings.filter(({ status }) => status === 'todo')).toEqual([]);
  expect(after['main.js']).toContain("import { InMemoryEventStore as Store } from './mcp-event-store.js';");
  const { InMemoryEventStore } = await import(
    `data:text/javascript,${encodeURIComponent(after['mcp-event-store.js'])}`
  );
  expect(await replays(new InMemoryEventStore())).toEqual(await replays(new V1Store()));
});
