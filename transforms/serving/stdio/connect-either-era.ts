// For a stdio server whose set-up has to run once, and at start-up: only the call that connects it changes.
import type { ts } from 'ts-morph';
import { type Adaptation, adapterCalls } from '../both-eras/adaptation.js';
import type { Served } from '../find/supply-chain.js';
import type { Rewrite } from '../rewrite/rewrite.js';

export function connectEitherEra(rewrite: Rewrite, { call, server }: Served, adaptation: Adaptation): void {
  const [open, close] = adapterCalls(rewrite, call, adaptation);
  const connect = rewrite.generated(call, 'connectEitherEra');
  rewrite.replace(call, `${connect}(${open}`, server, `${close}, `, call.arguments[0] as ts.Node, ')');
}
