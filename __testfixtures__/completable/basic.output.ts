import { completable } from '@modelcontextprotocol/server';
import { z } from 'zod';

export const colour = completable(z.string(), () => ['red', 'blue']).optional();
