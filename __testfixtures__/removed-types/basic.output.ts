import type { z } from 'zod';

export type Reader<Schema extends z.ZodType> = (headers: Record<string, string | string[] | undefined>) => z.output<Schema>;
