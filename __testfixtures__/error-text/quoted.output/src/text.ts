import { asV1Error } from './mcp-errors.js';

export const textOf = (error: unknown) => (error instanceof Error ? asV1Error(error).message : String(error));
