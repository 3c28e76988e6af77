import type { Rule } from '../src/rule/rule.js';
import { clientRules } from './clients/index.js';
import { errorRules } from './errors/index.js';
import { contextArguments } from './handlers/context-arguments.js';
import { contextMembers } from './handlers/context-members.js';
import { contextTypes } from './handlers/context-types.js';
import { customMethods } from './handlers/custom-methods.js';
import { handlerMethods } from './handlers/handler-methods.js';
import { requestHeaders } from './handlers/request-headers.js';
import { exportStar } from './imports/export-star.js';
import { importTypes } from './imports/import-types.js';
import { imports } from './imports/imports.js';
import { moduleObjects } from './imports/module-objects.js';
import { codemodDamage } from './project/codemod-damage.js';
import { projectRules } from './project/index.js';
import { v1Only } from './project/v1-only.js';
import { callbackTypes } from './registration/callback-types.js';
import { completable } from './registration/completable.js';
import { misplacedConfig } from './registration/misplaced-config.js';
import { rawShapes } from './registration/raw-shapes.js';
import { registerMethods } from './registration/register-methods.js';
import { serverInterfaces } from './registration/server-interfaces.js';
import { updateCallbacks } from './registration/update-callbacks.js';
import { wrappedMethods } from './registration/wrapped-methods.js';
import { allowedOrigins } from './serving/allowed-origins.js';
import { sharedServer } from './serving/shared-server.js';
import { stateless } from './serving/stateless.js';
import { expectedRegistrations } from './tests/expected-registrations.js';
import { fakeServers } from './tests/fake-servers.js';
import { handMadeContexts } from './tests/hand-made-contexts.js';
import { handMadeTools } from './tests/hand-made-tools.js';
import { moduleMocks } from './tests/module-mocks.js';
import { storedHandlers } from './tests/stored-handlers.js';
import { contentBlocks } from './types/content-blocks.js';
import { extraKeys } from './types/extra-keys.js';
import { optionalIds } from './types/optional-ids.js';
import { removedTypes } from './types/removed-types.js';
import { resultTypes } from './types/result-types.js';
import { structuredContent } from './types/structured-content.js';
import { toolTables } from './types/tool-tables.js';
import { zodRules } from './zod/index.js';

/** In the order in which they run. Imports come after the code, since its fixes decide which names are still used. */
export const migrationRules: Rule[] = [
  v1Only,
  codemodDamage,
  wrappedMethods,
  registerMethods,
  misplacedConfig,
  rawShapes,
  completable,
  updateCallbacks,
  callbackTypes,
  serverInterfaces,
  handlerMethods,
  customMethods,
  contextMembers,
  requestHeaders,
  contextTypes,
  contextArguments,
  ...clientRules,
  ...errorRules,
  toolTables,
  resultTypes,
  structuredContent,
  contentBlocks,
  removedTypes,
  extraKeys,
  optionalIds,
  ...zodRules,
  allowedOrigins,
  handMadeContexts,
  handMadeTools,
  storedHandlers,
  fakeServers,
  expectedRegistrations,
  moduleMocks,
  importTypes,
  exportStar,
  moduleObjects,
  imports,
  ...projectRules,
];

/** Each runs by itself, on the text that the rules before it leave. */
export const servingRules: Rule[] = [sharedServer, stateless];

export const rules: Rule[] = [...migrationRules, ...servingRules];
