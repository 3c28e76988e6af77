import { expect, vi } from 'vitest';
import { work } from './work.js';

const sendNotification = vi.fn();
const extra = { mcpReq: { notify: sendNotification } };
await work({}, { mcpReq: {} });
await work({}, extra);
expect(extra.mcpReq.notify).not.toHaveBeenCalled();
