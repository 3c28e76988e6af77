import type { ts } from 'ts-morph';

/** Why a place cannot be shown to survive a rewrite. Thrown, so that the rewrite is given up as a whole. */
export class Refusal extends Error {
  constructor(
    readonly at: ts.Node,
    message: string,
    readonly advice?: string,
    /** Other places that stand in the way as well. */
    readonly others: Refusal[] = [],
  ) {
    super(message);
  }
}

export function refuseFor([first, ...others]: Refusal[]): void {
  if (first) throw new Refusal(first.at, first.message, first.advice, others);
}
