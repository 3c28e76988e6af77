import type { PlanOptions } from '../plan/plan.js';

export function isSelected({ only, skip }: PlanOptions, id: string): boolean {
  return (!only?.length || only.includes(id)) && !skip?.includes(id);
}
