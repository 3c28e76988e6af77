import { completable } from '@modelcontextprotocol/sdk/server/completable.js';
import { z } from 'zod';

export const colour = completable(z.string().optional(), () => ['red', 'blue']);
