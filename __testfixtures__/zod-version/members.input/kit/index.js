import { z } from 'zod';

export const fields = { day: z.coerce.date() };
