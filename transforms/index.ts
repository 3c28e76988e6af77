import type { Rule } from '../src/core/rule.js';
import { exportStar } from './imports/export-star.js';
import { importTypes } from './imports/import-types.js';
import { imports } from './imports/imports.js';
import { moduleObjects } from './imports/module-objects.js';
import { leftovers } from './project/leftovers.js';
import { manifest } from './project/manifest.js';
import { overrides } from './project/overrides.js';
import { callbackTypes } from './registration/callback-types.js';
import { completable } from './registration/completable.js';
import { misplacedConfig } from './registration/misplaced-config.js';
import { rawShapes } from './registration/raw-shapes.js';
import { registerMethods } from './registration/register-methods.js';
import { serverInterfaces } from './registration/server-interfaces.js';

/** In the order in which they run. Imports come after the code, since its fixes decide which names are still used. */
export const migrationRules: Rule[] = [
  registerMethods,
  misplacedConfig,
  rawShapes,
  completable,
  callbackTypes,
  serverInterfaces,
  importTypes,
  exportStar,
  moduleObjects,
  imports,
  leftovers,
  manifest,
  overrides,
];

export const rules: Rule[] = migrationRules;
