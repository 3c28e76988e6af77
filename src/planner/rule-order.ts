import type { Rule } from '../rule/rule.js';

/** The order comes from what the rules declare and from their ids, so that their places in a list mean nothing. */
export function inRunningOrder(rules: Rule[]): Rule[] {
  const sorted = rules.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  const isLate = (rule: Rule): boolean =>
    rule.after === 'all' || sorted.some((it) => rule.after?.includes(it.id) && isLate(it));
  const ordered = new Set<Rule>();
  const add = (rule: Rule): void => {
    if (ordered.has(rule)) return;
    const earlier = sorted.filter((it) => (rule.after === 'all' ? !isLate(it) : rule.after?.includes(it.id)));
    earlier.forEach(add);
    ordered.add(rule);
  };
  sorted.forEach(add);
  return [...ordered];
}
