import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { isInitializeRequest, McpServer } from '@modelcontextprotocol/server';
import { NodeStreamableHTTPServerTransport, toNodeHandler } from '@modelcontextprotocol/node';
import express from 'express';
import { z } from 'zod';
import { createListeningHandler, isModernRequest, withLogging, withQuestions } from './mcp-eras.js';

const say = (text: string) => ({ content: [{ type: 'text' as const, text }] });
const shelf = new EventEmitter();
const sold: string[] = [];

function createShop() {
  const server = new McpServer(
    { name: 'shop', version: '1.0.0' },
    { capabilities: { logging: {}, resources: { subscribe: true } } },
  );
  server.registerTool('sell', { inputSchema: z.object({ text: z.string() }) }, async ({ text }) => {
    const { content } = await server.server.elicitInput({
      message: `Sell the ${text}?`,
      requestedSchema: { type: 'object', properties: { sure: { type: 'boolean' } }, required: ['sure'] },
    });
    if (!content?.sure) return say('Kept');
    const { roots } = await server.server.listRoots();
    sold.push(text);
    await server.sendLoggingMessage({ level: 'info', data: `sold ${text}` });
    shelf.emit('changed', `shelf://${text}`);
    return say(`${sold.join()} for ${roots[0]?.uri}`);
  });

  const watched = new Set<string>();
  server.server.setRequestHandler('resources/subscribe', ({ params }) => {
    if (params.uri === 'shelf://safe') throw new Error('Not yours');
    watched.add(params.uri);
    return {};
  });
  const onChanged = (uri: string) => {
    if (watched.has(uri)) void server.server.sendResourceUpdated({ uri });
  };
  shelf.on('changed', onChanged);
  server.server.onclose = () => shelf.off('changed', onChanged);
  return server;
}

const app = express();
app.use(express.json());
const sessions = new Map<string, NodeStreamableHTTPServerTransport>();

app.get('/listeners', (_req, res) => void res.json(shelf.listenerCount('changed')));

const modernHandler = createListeningHandler(() => withQuestions(withLogging(createShop())), {
  legacy: 'reject',
  onerror: console.error,
});
const handleModernRequest = toNodeHandler(modernHandler);

app.all('/mcp', async (req, res) => {
  if (req.headers.authorization !== 'Bearer key') {
    res.status(401).end();
    return;
  }

  if (isModernRequest(req)) {
    await handleModernRequest(req, res, req.body);
    return;
  }

  // A known session goes on with its own transport.
  let transport = sessions.get(req.header('mcp-session-id') ?? '');
  if (!transport) {
    if (!isInitializeRequest(req.body)) {
      res.status(400).end();
      return;
    }
    const made: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, made),
    });
    await createShop().connect(made);
    transport = made;
  }
  await transport.handleRequest(req, res, req.body);
});

app.listen(Number(process.env.PORT), '127.0.0.1');
