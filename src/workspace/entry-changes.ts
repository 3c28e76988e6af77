import type { Edit, Span } from '../edit/edits.js';
import { type Updates, updateEntries } from './entries.js';
import type { Workspace } from './workspace.js';

/** Gathers changes to the maps of manifests, so that each map is edited once however many packages share it. */
export class EntryChanges {
  private readonly maps = new Map<string, { path: string; keys: string[]; updates: Updates }>();

  constructor(private readonly workspace: Workspace) {}

  /** With no value, the entry is removed. */
  set(path: string, keys: string[], name: string, value?: string): void {
    const id = [path, ...keys].join('\0');
    const map = this.maps.get(id) ?? { path, keys, updates: new Map() };
    this.maps.set(id, map);
    map.updates.set(name, value);
  }

  has(path: string, name: string): boolean {
    return [...this.maps.values()].some((map) => map.path === path && map.updates.has(name));
  }

  /** New entries of a map that is not sorted go beside `near`. */
  edits(near: string): { path: string; at: Span; fix: Edit[] }[] {
    return [...this.maps.values()].map(({ path, keys, updates }) => {
      const edit = updateEntries(path, this.workspace.read(path)?.text ?? '', keys, updates, near);
      return { path, at: { start: edit.start, end: edit.end }, fix: [edit] };
    });
  }
}
