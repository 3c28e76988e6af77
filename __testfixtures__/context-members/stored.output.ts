import { AsyncLocalStorage } from 'node:async_hooks';
import type { ServerContext } from '@modelcontextprotocol/server';

export const store = new AsyncLocalStorage<ServerContext>();
export const isStopped = () => store.getStore()?.mcpReq.signal.aborted;
