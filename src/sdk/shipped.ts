import { UPGRADES } from './dependents.js';
import { V1, V2_RANGES } from './packages.js';

/** The packages whose declarations we ship, each with the names under which this repository installs its releases. */
export const SHIPPED_DECLARATIONS: Record<string, string[]> = {
  ...Object.fromEntries(Object.keys({ ...V2_RANGES, ...UPGRADES }).map((name) => [name, [name]])),
  [V1]: [V1],
  zod: ['zod', 'zod3'],
  'zod-to-json-schema': ['zod-to-json-schema'],
};
