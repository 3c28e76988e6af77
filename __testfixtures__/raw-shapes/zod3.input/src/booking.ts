import { z } from 'zod';

export const booking = { description: 'Books a day', inputSchema: { day: z.coerce.date() } };
