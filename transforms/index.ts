import type { Rule } from '../src/core/rule.js';
import type { ServingRule } from '../src/serving/serving-rule.js';
import { callTool } from './clients/call-tool.js';
import { listPages } from './clients/list-pages.js';
import { replacedRequest } from './clients/replaced-request.js';
import { errorText } from './errors/error-text.js';
import { httpStatus } from './errors/http-status.js';
import { localErrors } from './errors/local-errors.js';
import { oauthErrors } from './errors/oauth-errors.js';
import { contextArguments } from './handlers/context-arguments.js';
import { contextMembers } from './handlers/context-members.js';
import { contextTypes } from './handlers/context-types.js';
import { customMethods } from './handlers/custom-methods.js';
import { handlerMethods } from './handlers/handler-methods.js';
import { requestHeaders } from './handlers/request-headers.js';
import { allowedOrigins } from './http/allowed-origins.js';
import { sharedServer } from './http/shared-server.js';
import { exportStar } from './imports/export-star.js';
import { importTypes } from './imports/import-types.js';
import { imports } from './imports/imports.js';
import { moduleObjects } from './imports/module-objects.js';
import { codemodDamage } from './project/codemod-damage.js';
import { codemodMarkers } from './project/codemod-markers.js';
import { docs } from './project/docs.js';
import { leftovers } from './project/leftovers.js';
import { manifest } from './project/manifest.js';
import { newFiles } from './project/new-files.js';
import { nodeVersion } from './project/node-version.js';
import { overrides } from './project/overrides.js';
import { toolConfigs } from './project/tool-configs.js';
import { typescriptVersion } from './project/typescript-version.js';
import { v1Only } from './project/v1-only.js';
import { zodVersion } from './project/zod-version.js';
import { callbackTypes } from './registration/callback-types.js';
import { completable } from './registration/completable.js';
import { misplacedConfig } from './registration/misplaced-config.js';
import { rawShapes } from './registration/raw-shapes.js';
import { registerMethods } from './registration/register-methods.js';
import { serverInterfaces } from './registration/server-interfaces.js';
import { updateCallbacks } from './registration/update-callbacks.js';
import { wrappedMethods } from './registration/wrapped-methods.js';
import { stateless } from './stateless/stateless.js';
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
import { zod3Mixing } from './types/zod3-mixing.js';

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
  callTool,
  listPages,
  replacedRequest,
  localErrors,
  httpStatus,
  oauthErrors,
  errorText,
  toolTables,
  resultTypes,
  structuredContent,
  contentBlocks,
  removedTypes,
  extraKeys,
  optionalIds,
  zod3Mixing,
  zodVersion,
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
  toolConfigs,
  newFiles,
  codemodMarkers,
  leftovers,
  manifest,
  overrides,
  typescriptVersion,
  nodeVersion,
  docs,
];

/** Each runs by itself, on the text that the rules before it leave. */
export const servingRules: ServingRule[] = [sharedServer, stateless];

export const rules: Rule[] = [...migrationRules, ...servingRules];
