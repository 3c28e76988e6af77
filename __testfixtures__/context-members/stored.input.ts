import { AsyncLocalStorage } from 'node:async_hooks';
import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';

export const store = new AsyncLocalStorage<RequestHandlerExtra<ServerRequest, ServerNotification>>();
export const isStopped = () => store.getStore()?.signal.aborted;
