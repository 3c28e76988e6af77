import type { Request, Server } from '@modelcontextprotocol/server';

export type RequestOf<S> = S extends Server ? Request : never;
