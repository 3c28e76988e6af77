#!/usr/bin/env node
// Licensed to everyone.

import {
  ErrorCode as Code, // short
  McpError,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';

export { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
export class ProtocolError extends McpError {
  tool?: Tool;
  readonly codes = { Code };
}
