import { expect } from 'vitest';

const STACK_TRACE = /^\s+at /m;

/** The run could not go on, and said why in words. */
export function expectRefusal({ status, stderr }: { status: number | null; stderr: string }, message: RegExp) {
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(STACK_TRACE);
  expect(stderr).not.toContain('internal error');
  expect(status).toBe(2);
}
