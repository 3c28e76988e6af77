// Where a v1 export goes, for a given file.

import type { FileContext } from '../../src/rule/file-context.js';
import type { Report } from '../../src/rule/rule.js';
import { isV1Specifier } from '../../src/sdk/packages.js';
import { findMisplaced, findV1Export, RESULT_ONLY, v1ModuleOf } from '../../src/sdk/v1-exports.js';
import { usesLegacyAuth } from '../errors/auth-family.js';

export interface Destination {
  from: string;
  name: string;
  isType: boolean;
}

export function destinationOf(file: FileContext, specifier: string, name: string): Destination | undefined {
  const isV1 = isV1Specifier(specifier);
  const found = isV1 ? findV1Export(specifier, name) : findMisplaced(specifier, name);
  if (!found) return isV1 ? undefined : { from: specifier, name, isType: false };
  const { home, isType, v2Name } = found;
  const authHome = (): string => (file.subproject.sharedFact(usesLegacyAuth) ? 'server-legacy/auth' : 'express');
  const older =
    name in RESULT_ONLY.names && file.subproject.isV1Before(RESULT_ONLY.before) ? RESULT_ONLY.names[name] : undefined;
  return { from: file.imports.specifierOf(home === 'auth' ? authHome() : home), name: older ?? v2Name, isType };
}

export const TASKS = {
  message: 'v2 has no experimental tasks',
  advice:
    'Move this server off v1 tasks, or into a package of its own. v2 has a different API in @modelcontextprotocol/server/ext/tasks.',
  blocks: true,
};

/** What to say of an export that v2 lacks. Its import stays on v1. */
export function lacking(specifier: string, name: string): Omit<Report, 'at'> {
  const module = v1ModuleOf(specifier);
  if (/^experimental|responseMessage/.test(module) || /^(RequestTaskStore|TaskRequestOptions)$/.test(name))
    return TASKS;
  const advice =
    module === 'client/websocket'
      ? 'It stays on v1, and works with a v2 client. To drop v1, connect with StreamableHTTPClientTransport or a Transport of your own.'
      : 'It stays on v1. To drop v1, write what you need of it in the project.';
  return { message: `v2 has no ${name}`, advice, blocks: false };
}
