import type { Rule } from '../src/rule/rule.js';
import { bridgeContexts } from './bridges/bridge-contexts.js';
import { bridgeMethods } from './bridges/bridge-methods.js';
import { unseenCode } from './bridges/unseen-code.js';
import { callTool } from './clients/call-tool.js';
import { callbackIssuer } from './clients/callback-issuer.js';
import { fixedAuthorization } from './clients/fixed-authorization.js';
import { invalidatedCredentials } from './clients/invalidated-credentials.js';
import { issuerClaim } from './clients/issuer-claim.js';
import { listPages } from './clients/list-pages.js';
import { protections } from './clients/protections.js';
import { replacedRequest } from './clients/replaced-request.js';
import { errorShape } from './errors/error-shape.js';
import { errorText } from './errors/error-text.js';
import { httpStatus } from './errors/http-status.js';
import { invalidResults } from './errors/invalid-results.js';
import { localErrors } from './errors/local-errors.js';
import { oauthErrors } from './errors/oauth-errors.js';
import { completionsCapability } from './handlers/completions-capability.js';
import { contextArguments } from './handlers/context-arguments.js';
import { contextMembers } from './handlers/context-members.js';
import { contextTypes } from './handlers/context-types.js';
import { customMethods } from './handlers/custom-methods.js';
import { declaredCapabilities } from './handlers/declared-capabilities.js';
import { handlerMethods } from './handlers/handler-methods.js';
import { patchedSetters } from './handlers/patched-setters.js';
import { requestHeaders } from './handlers/request-headers.js';
import { augmentations } from './imports/augmentations.js';
import { exportStar } from './imports/export-star.js';
import { importTypes } from './imports/import-types.js';
import { imports } from './imports/imports.js';
import { moduleObjects } from './imports/module-objects.js';
import { aliases } from './project/aliases.js';
import { codemodDamage } from './project/codemod-damage.js';
import { codemodMarkers } from './project/codemod-markers.js';
import { components } from './project/components.js';
import { dependencyUpgrades } from './project/dependency-upgrades.js';
import { docs } from './project/docs.js';
import { leftovers } from './project/leftovers.js';
import { manifest } from './project/manifest.js';
import { mentions } from './project/mentions.js';
import { missingModules } from './project/missing-modules.js';
import { newFiles } from './project/new-files.js';
import { nodeVersion } from './project/node-version.js';
import { overrides } from './project/overrides.js';
import { patches } from './project/patches.js';
import { toolConfigs } from './project/tool-configs.js';
import { typescriptVersion } from './project/typescript-version.js';
import { v1Only } from './project/v1-only.js';
import { callbackTypes } from './registration/callback-types.js';
import { completable } from './registration/completable.js';
import { derivedCapabilities } from './registration/derived-capabilities.js';
import { misplacedConfig } from './registration/misplaced-config.js';
import { rawShapes } from './registration/raw-shapes.js';
import { reflectedMethods } from './registration/reflected-methods.js';
import { registerMethods } from './registration/register-methods.js';
import { replacedCallbacks } from './registration/replaced-callbacks.js';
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
import { unionMembers } from './repairs/union-members.js';
import { updateCallbacks } from './repairs/update-callbacks.js';
import { allowedOrigins } from './serving/allowed-origins.js';
import { sharedServer } from './serving/shared-server.js';
import { stateless } from './serving/stateless.js';
import { expectedRegistrations } from './tests/expected-registrations.js';
import { fakeServers } from './tests/fake-servers.js';
import { handMadeContexts } from './tests/hand-made-contexts.js';
import { moduleMocks } from './tests/module-mocks.js';
import { storedHandlers } from './tests/stored-handlers.js';
import { contentKeys } from './types/content-keys.js';
import { removedTypes } from './types/removed-types.js';
import { adapterRemoval } from './zod/adapter-removal.js';
import { zodVersion } from './zod/zod-version.js';
import { zod3Mixing } from './zod/zod3-mixing.js';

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
  callTool,
  listPages,
  replacedRequest,
  callbackIssuer,
  issuerClaim,
  invalidatedCredentials,
  fixedAuthorization,
  replacedCallbacks,
  patchedSetters,
  declaredCapabilities,
  completionsCapability,
  contentKeys,
  protections,
  localErrors,
  httpStatus,
  oauthErrors,
  errorText,
  errorShape,
  invalidResults,
  toolTables,
  resultTypes,
  structuredContent,
  contentBlocks,
  removedTypes,
  extraKeys,
  optionalIds,
  zod3Mixing,
  zodVersion,
  adapterRemoval,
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
  dependencyUpgrades,
  toolConfigs,
  newFiles,
  codemodMarkers,
  leftovers,
  aliases,
  manifest,
  overrides,
  patches,
  mentions,
  typescriptVersion,
  nodeVersion,
  docs,
  oldResultForm,
  registrationTypes,
  jsonValues,
  staleCasts,
  unionMembers,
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
