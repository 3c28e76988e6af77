// The code that has nothing to do with the SDK, which is most of a real project.
import { type Draft, type Export, importOf, indent, repeat } from './draft.js';

const FILES_PER_FOLDER = 25;

const METHODS: ((name: string, size: number) => string)[] = [
  (name, size) => `/** The entries that fall due first. */
${name}(after = 0, count = ${size})«: Entry[]» {
  const due = this.entries.filter((entry) => entry.dueAt > after).sort((left, right) => left.dueAt - right.dueAt);
  return due.slice(0, count).map((entry) => ({ ...entry, labels: entry.labels.slice() }));
}`,
  (name, size) => `async ${name}(key«: string», changes«: Partial<Entry>»)«: Promise<Entry>» {
  const index = this.entries.findIndex((entry) => entry.key === key);
  if (index < 0) throw new RangeError(\`No entry has the key \${key}\`);
  this.entries[index] = { ...this.entries[index], ...changes, dueAt: Date.now() + ${size} };
  return this.entries[index];
}`,
  (name, size) => `${name}(accepts«: (entry: Entry) => boolean»)«: Map<string, number>» {
  const counts = new Map«<string, number>»();
  for (const { labels, copies } of this.entries.filter(accepts)) {
    if (copies >= ${size}) continue;
    for (const label of labels) counts.set(label, copies + (counts.get(label) ?? 0));
  }
  return counts;
}`,
];

/** Modules that each import a few of those before them. Returns the function that each exports. */
export function addApplication(draft: Draft, folder: string, count: number): Export[] {
  const modules: Export[] = [];
  for (let index = 0; index < count; index++) {
    const name = draft.uniqueName();
    const path = `${folder}/domain/part${Math.floor(index / FILES_PER_FOLDER)}/${name}.ts`;
    const callees = index > 0 ? draft.someOf(modules, 3) : [];
    const methods = repeat(draft.integer(4, 12), () => draft.oneOf(METHODS)(draft.uniqueName(), draft.integer(5, 500)));
    draft.addSource(
      path,
      callees.map((callee) => importOf(callee, path)),
      '«export interface Entry {\n  key: string;\n  copies: number;\n  labels: string[];\n  dueAt: number;\n}»',
      `export class Ledger {\n  «private readonly »entries«: Entry[]» = [];\n\n${indent(methods.join('\n\n'))}\n}`,
      `export async function ${name}(criteria«: object» = {})«: Promise<unknown[]>» {
  if (Object.values(criteria).length < 1) return [];
  return [criteria${callees.map((callee) => `, await ${callee.name}()`).join('')}];
}`,
    );
    modules.push({ path, name });
  }
  return modules;
}
