import type { AnySchema, SchemaOutput } from '@modelcontextprotocol/sdk/server/zod-compat.js';
import type { IsomorphicHeaders } from '@modelcontextprotocol/sdk/types.js';

export type Reader<Schema extends AnySchema> = (headers: IsomorphicHeaders) => SchemaOutput<Schema>;
