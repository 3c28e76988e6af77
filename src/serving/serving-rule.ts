import type { PlanOptions } from '../core/plan.js';
import type { Rule } from '../core/rule.js';
import type { Conversions } from './conversions.js';

/** A rule that changes how a server is served. It works on whole packages, once they are on v2. */
export interface ServingRule extends Rule {
  /** It has nothing to do unless some file's text has this. */
  transport: RegExp;
  /** The comments that go when the statement below them does. */
  staleComment?: RegExp;
  isWanted(options: PlanOptions): boolean;
  convert(conversions: Conversions): void;
}
