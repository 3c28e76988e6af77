import type { Rule } from '../src/rule/rule.js';
import { bridgeContexts } from './bridges/bridge-contexts.js';
import { bridgeMethods } from './bridges/bridge-methods.js';
import { unseenCode } from './bridges/unseen-code.js';
import { clientRules } from './clients/index.js';
import { errorRules } from './errors/index.js';
import { contextArguments } from './handlers/context-arguments.js';
import { contextMembers } from './handlers/context-members.js';
import { contextTypes } from './handlers/context-types.js';
import { customMethods } from './handlers/custom-methods.js';
import { handlerMethods } from './handlers/handler-methods.js';
import { requestHeaders } from './handlers/request-headers.js';
import { augmentations } from './imports/augmentations.js';
import { exportStar } from './imports/export-star.js';
import { importTypes } from './imports/import-types.js';
import { imports } from './imports/imports.js';
import { moduleObjects } from './imports/module-objects.js';
import { codemodDamage } from './project/codemod-damage.js';
import { components } from './project/components.js';
import { projectRules } from './project/index.js';
import { missingModules } from './project/missing-modules.js';
import { v1Only } from './project/v1-only.js';
import { callbackTypes } from './registration/callback-types.js';
import { completable } from './registration/completable.js';
import { derivedCapabilities } from './registration/derived-capabilities.js';
import { misplacedConfig } from './registration/misplaced-config.js';
import { rawShapes } from './registration/raw-shapes.js';
import { reflectedMethods } from './registration/reflected-methods.js';
import { registerMethods } from './registration/register-methods.js';
import { serverInterfaces } from './registration/server-interfaces.js';
import { wrappedMethods } from './registration/wrapped-methods.js';
import { contentBlocks } from './repairs/content-blocks.js';
import { extraKeys } from './repairs/extra-keys.js';
import { handMadeTools } from './repairs/hand-made-tools.js';
import { jsonValues } from './repairs/json-values.js';
import { libraryChecks } from './repairs/library-checks.js';
import { oldResultForm } from './repairs/old-result-form.js';
import { optionalIds } from './repairs/optional-ids.js';
import { registrationTypes } from './repairs/registration-types.js';
import { resultTypes } from './repairs/result-types.js';
import { staleCasts } from './repairs/stale-casts.js';
import { staleDirectives } from './repairs/stale-directives.js';
import { structuredContent } from './repairs/structured-content.js';
import { toolTables } from './repairs/tool-tables.js';
import { twinClasses } from './repairs/twin-classes.js';
import { typeErrors } from './repairs/type-errors.js';
import { updateCallbacks } from './repairs/update-callbacks.js';
import { allowedOrigins } from './serving/allowed-origins.js';
import { sharedServer } from './serving/shared-server.js';
import { stateless } from './serving/stateless.js';
import { expectedRegistrations } from './tests/expected-registrations.js';
import { fakeServers } from './tests/fake-servers.js';
import { handMadeContexts } from './tests/hand-made-contexts.js';
import { moduleMocks } from './tests/module-mocks.js';
import { storedHandlers } from './tests/stored-handlers.js';
import { removedTypes } from './types/removed-types.js';
import { zodRules } from './zod/index.js';

/** Every rule. The order means nothing: a rule says with `after` what it has to follow. */
export const rules: Rule[] = [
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
  oldResultForm,
  registrationTypes,
  jsonValues,
  staleCasts,
  staleDirectives,
  twinClasses,
  libraryChecks,
  typeErrors,
  augmentations,
  bridgeMethods,
  bridgeContexts,
  unseenCode,
  reflectedMethods,
  derivedCapabilities,
  components,
  missingModules,
  sharedServer,
  stateless,
];
