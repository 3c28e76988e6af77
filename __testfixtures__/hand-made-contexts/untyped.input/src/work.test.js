import { expect, vi } from 'vitest';
import { work } from './work.js';

const sendNotification = vi.fn();
const extra = { sendNotification };
await work({}, {});
await work({}, extra);
expect(extra.sendNotification).not.toHaveBeenCalled();
