// What a test finds at each place among the arguments of a faked `tool`, `prompt` or `resource`.

import type { Subproject } from '../../src/rule/subproject.js';
import { isTestPath } from '../../src/syntax/source.js';
import { type Role, sdkCalls } from '../../src/trace/index.js';

export type Place = Role | 'name' | 'handler';

/** For each method, the arguments of every call that the project makes. */
function signatures({ siblings, trace }: Subproject): Map<string, Place[][]> {
  const sources = siblings.flatMap((subproject) => subproject.sources).filter(({ path }) => !isTestPath(path));
  const of = (method: string): Place[][] =>
    sources
      .flatMap((source) => sdkCalls(trace, source, method, 'McpServer'))
      .flatMap(({ call }) => {
        const roles = trace.registration(call)?.roles;
        return roles ? [['name', ...roles, 'handler'] as Place[]] : [];
      });
  return new Map(['tool', 'prompt', 'resource'].map((method) => [method, of(method)]));
}

export function hasV1Registrations(subproject: Subproject): boolean {
  return [...subproject.sharedFact(signatures).values()].some((calls) => calls.length > 0);
}

function commonest<T>(items: T[]): T | undefined {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(String(item), (counts.get(String(item)) ?? 0) + 1);
  return items.toSorted((a, b) => (counts.get(String(b)) ?? 0) - (counts.get(String(a)) ?? 0))[0];
}

/** Where the project's calls differ at this index, what the test does with the argument decides. */
export function placeAt(subproject: Subproject, method: string, index: number, isCalled: boolean): Place | undefined {
  const places = (subproject.sharedFact(signatures).get(method) ?? []).flatMap((list) => list[index] ?? []);
  if (isCalled && index > 0) return 'handler';
  return commonest(places);
}

/** The places of a whole list of `count` arguments, among those that `fits` allows. */
export function placesOf(
  subproject: Subproject,
  method: string,
  count: number,
  fits: (places: Place[]) => boolean = () => true,
): Place[] | undefined {
  return commonest(
    (subproject.sharedFact(signatures).get(method) ?? []).filter((list) => list.length === count && fits(list)),
  );
}

/** Where v2 has that argument: its index, and the keys that lead to it from there. */
export function v2Place(method: string, place: Place): { index: number; keys: string[] } {
  const config = method === 'resource' ? 2 : 1;
  if (place === 'name' || place === 'uri') return { index: place === 'name' ? 0 : 1, keys: [] };
  if (place === 'handler' || place === 'metadata')
    return { index: place === 'handler' ? config + 1 : config, keys: [] };
  return {
    index: config,
    keys: place === 'shape' ? [method === 'prompt' ? 'argsSchema' : 'inputSchema', 'shape'] : [place],
  };
}
