import type { JSONRPCMessage, MessageExtraInfo, RequestId, Transport } from '@modelcontextprotocol/server';
import type { Call, Reply } from '../messages.js';

type Deliver = (message: JSONRPCMessage) => void;

const METHOD_NOT_FOUND = -32601;

/** v1 reads the HTTP request from `requestInfo`, and v2 from `request`. */
function forBothSdks(extra: MessageExtraInfo = {}): MessageExtraInfo {
  if (!extra.request) return extra;
  const requestInfo = { headers: Object.fromEntries(extra.request.headers), url: new URL(extra.request.url) };
  return { ...extra, requestInfo } as MessageExtraInfo;
}

/** The one connection that a server instance allows, shared by any number of callers under fresh request ids. */
export class Connection {
  readonly transport: Transport = {
    start: async () => {},
    close: async () => {},
    send: async (message, options) => this.route(message, options?.relatedRequestId),
  };
  private readonly callers = new Map<RequestId | undefined, Deliver>();
  private lastId = 0;

  /** A notification resolves at once, with an empty reply. */
  ask({ method, params }: Call): Promise<Reply> {
    return new Promise((resolve) => {
      if (method.startsWith('notifications/')) {
        this.transport.onmessage?.({ jsonrpc: '2.0', method, params });
        return resolve({});
      }
      this.send({ method, params }, (message) => 'method' in message || resolve(message as Reply));
    });
  }

  /** Stands where the SDK expects a new server for one HTTP request. */
  lease(): { connect(http: Transport): Promise<void>; close(): Promise<void> } {
    const ids: number[] = [];
    return {
      connect: async (http) => {
        http.onmessage = (message, extra) => {
          // A caller's own ids mean nothing here, so it can cancel only by hanging up.
          if (!('method' in message) || message.method === 'notifications/cancelled') return;
          if (!('id' in message)) return this.transport.onmessage?.(message, forBothSdks(extra));
          const deliver: Deliver = (reply) => {
            const addressed = 'method' in reply ? reply : { ...reply, id: message.id };
            http.send(addressed, { relatedRequestId: message.id }).catch(() => {});
          };
          ids.push(this.send(message, deliver, forBothSdks(extra)));
        };
        await http.start();
      },
      close: async () => {
        for (const requestId of ids.filter((id) => this.callers.delete(id))) {
          await this.ask({ method: 'notifications/cancelled', params: { requestId } });
        }
      },
    };
  }

  private send(call: Call, deliver: Deliver, extra?: MessageExtraInfo): number {
    const id = ++this.lastId;
    this.callers.set(id, deliver);
    this.transport.onmessage?.({ ...call, jsonrpc: '2.0', id }, extra);
    return id;
  }

  private route(message: JSONRPCMessage, relatedId?: RequestId): void {
    if (!('method' in message)) {
      const deliver = this.callers.get(message.id);
      this.callers.delete(message.id);
      deliver?.(message);
    } else if ('id' in message) {
      const error = { code: METHOD_NOT_FOUND, message: `A stateless client cannot be asked ${message.method}` };
      queueMicrotask(() => this.transport.onmessage?.({ jsonrpc: '2.0', id: message.id, error }));
    } else {
      this.callers.get(relatedId)?.(message);
    }
  }
}
