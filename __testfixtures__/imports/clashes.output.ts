#!/usr/bin/env node
// Licensed to everyone.

import {
  ProtocolError as McpError,
  ProtocolErrorCode as Code, // short
  type Tool,
} from '@modelcontextprotocol/server';

export { NodeStreamableHTTPServerTransport as StreamableHTTPServerTransport } from '@modelcontextprotocol/node';
export class ProtocolError extends McpError {
  tool?: Tool;
  readonly codes = { Code };
}
