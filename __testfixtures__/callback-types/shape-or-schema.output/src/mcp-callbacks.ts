import type {
  CallToolResult,
  GetPromptResult,
  ServerContext,
  StandardSchemaV1,
} from '@modelcontextprotocol/server';

// The SDK's own callback types may also answer "input required", which code that calls them would have to handle.
// Written as a method, so that callbacks for different schemas fit one table.
type Callback<Schema, Result> = Schema extends StandardSchemaV1
  ? { call(args: StandardSchemaV1.InferOutput<Schema>, ctx: ServerContext): Result | Promise<Result> }['call']
  : (ctx: ServerContext) => Result | Promise<Result>;

export type ToolCallback<Schema = undefined> = Callback<Schema, CallToolResult>;
export type PromptCallback<Schema = undefined> = Callback<Schema, GetPromptResult>;
