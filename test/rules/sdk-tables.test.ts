// Holds our tables against the packages that are installed.
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import * as core from '@modelcontextprotocol/core';
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { OAuthErrorCode, SdkErrorCode } from '@modelcontextprotocol/server';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { SCOPE, V1 } from '../../src/sdk/packages.js';
import {
  CAPABILITY_KEYS,
  IMPLEMENTATION_KEYS,
  LOCAL_ERROR_CODES,
  METHODS,
  OAUTH_ERROR_CODES,
  TOOL_KEYS,
} from '../../src/sdk/protocol.js';
import { v1ExportsOf } from '../../src/sdk/v1-exports.js';
import { V1_MODULES } from '../../src/sdk/v1-modules.js';

const schemas = new Map(Object.entries(core));
const homesOf = (home) =>
  home === 'auth'
    ? ['express', 'server-legacy/auth']
    : ['server', 'client'].map((side) => home.replace('shared', side));
const entries = Object.keys(V1_MODULES).flatMap((module) =>
  v1ExportsOf(`${V1}/${module}.js`).map((entry) => ({ ...entry, module, homes: homesOf(entry.home) })),
);

test('each name goes to a v2 package that exports it, as a value where v1 had one', () => {
  const options = { module: ts.ModuleKind.NodeNext, skipLibCheck: true, types: [] };
  const homes = [...new Set(entries.flatMap((entry) => entry.homes))];
  const paths = homes.map(
    (home) =>
      ts.resolveModuleName(
        `${SCOPE}/${home}`,
        resolve('x.ts'),
        options,
        ts.sys,
        undefined,
        undefined,
        ts.ModuleKind.ESNext,
      ).resolvedModule.resolvedFileName,
  );
  const program = ts.createProgram(paths, options);
  const checker = program.getTypeChecker();
  const exportsOf = (home) => checker.getSymbolAtLocation(program.getSourceFile(paths[homes.indexOf(home)]));
  const missing = entries.flatMap(({ v2Name, isType, homes }) =>
    homes.flatMap((home) => {
      const symbol = checker.tryGetMemberInModuleExports(v2Name, exportsOf(home));
      const flags = symbol && (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).flags;
      return flags && (isType || flags & ts.SymbolFlags.Value) ? [] : `${home} ${v2Name}`;
    }),
  );
  expect(entries.length).toBeGreaterThan(400);
  expect(missing).toEqual([]);
});

test('every module of v1 is in the table, or is one that v2 lacks', () => {
  const modules = readdirSync(`node_modules/${V1}/dist/esm`, { recursive: true })
    .filter((path) => path.endsWith('.d.ts') && !/^(examples|experimental|__)/.test(path))
    .map((path) => path.replace('.d.ts', ''));
  expect(modules.filter((module) => v1ExportsOf(`${V1}/${module}.js`).length === 0).sort()).toMatchInlineSnapshot(`
    [
      "client/websocket",
      "server/sessionEventStore",
      "server/sseKeepAlive",
      "server/zod-compat",
      "server/zod-json-schema-compat",
      "shared/responseMessage",
      "shared/toolNameValidation",
    ]
  `);
});

test('the methods are those of the schemas', () => {
  for (const [name, method] of Object.entries(METHODS)) expect(schemas.get(name).shape.method.value).toBe(method);
});

test('the error codes are those of the enums', () => {
  for (const [name, code] of Object.entries(LOCAL_ERROR_CODES))
    expect([ErrorCode[name], name in SdkErrorCode]).toEqual([code, true]);
  expect(Object.keys(OAuthErrorCode)).toEqual(expect.arrayContaining(OAUTH_ERROR_CODES));
});

test.each([
  ['Tool', TOOL_KEYS],
  ['Implementation', IMPLEMENTATION_KEYS],
  ['ServerCapabilities', Object.keys(CAPABILITY_KEYS.server)],
  ['ClientCapabilities', Object.keys(CAPABILITY_KEYS.client)],
])('the keys of %s are those of its schema', (name, keys) => {
  expect(keys.toSorted()).toEqual(Object.keys(schemas.get(`${name}Schema`).shape).sort());
});
