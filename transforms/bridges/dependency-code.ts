// Reads an installed dependency for signs that it drives a server as only v1 allows.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Verdict } from '../../src/trace/index.js';
import { foldersUpFrom } from '../../src/workspace/find-root.js';
import { closure } from '../../src/workspace/import-graph.js';

const V1_ONLY =
  /\.(tool|resource)\(|['"]tool['"] in |\([\w$]+, ?['"]tool['"]|\.setRequestHandler\((?!['"`])|\b_registeredTools\b/;
const KNOWS_V2 = /@modelcontextprotocol\/server|\bmcpReq\b|['"]registerTool['"]/;

function locate(from: string, name: string): string[] {
  const folder = [...foldersUpFrom(from)]
    .map((it) => join(it, 'node_modules', name))
    .find((it) => existsSync(join(it, 'package.json')));
  return folder ? [realpathSync(folder)] : [];
}

/** A package often only passes on what another of its scope implements. */
function relativesOf(folder: string): string[] {
  const { name = '', dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8').trimStart());
  const scope = /^@[^/]+\//.exec(name)?.[0];
  return Object.keys(dependencies).flatMap((it) => (scope && it.startsWith(scope) ? locate(folder, it) : []));
}

function scriptsIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : scriptsIn(join(folder, entry.name));
    return entry.isFile() && /(?<!\.d)\.[cm]?[jt]s$/.test(entry.name) ? join(folder, entry.name) : [];
  });
}

export function knowsOnlyV1(from: string, name: string): Verdict {
  const folders = [...closure(locate(from, name), relativesOf)];
  if (folders.length === 0) return 'cannot-tell';
  const usesV1 = (file: string): boolean => {
    const text = readFileSync(file, 'utf8');
    return V1_ONLY.test(text) && /mcp|server/i.test(text) && !KNOWS_V2.test(text);
  };
  return folders.flatMap(scriptsIn).some(usesV1) ? 'yes' : 'no';
}
