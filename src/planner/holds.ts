// What has to stay on v1 with code that cannot move.
import { closure } from '../workspace/import-graph.js';
import type { Project } from '../workspace/project.js';

/**
 * v1 and v2 objects do not mix, and an import can carry them either way. So a held file holds the files that import
 * it, and those hold every user of the SDK that they import.
 */
export function heldWith(project: Project, blocked: string[], usesSdk: Set<string>): Set<string> {
  const { graph } = project;
  let held = new Set(blocked);
  for (let size = 0; size < held.size; ) {
    size = held.size;
    const above = closure(held, (path) => graph.importersOf(path));
    const below = closure(above, (path) => graph.importsOf(path));
    held = new Set([...held, ...[...below].filter((path) => usesSdk.has(path))]);
  }
  return held;
}
