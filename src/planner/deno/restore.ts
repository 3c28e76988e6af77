// Takes a plan that was made on the view back to Deno: `npm:` specifiers again, and import maps in place of package.json.
import { posix } from 'node:path';
import { replace } from '../../edit/edits.js';
import { BROUGHT_BY_V1, isSdkSpecifier, packageNameOf, V1, V2_RANGES } from '../../sdk/packages.js';
import { SOURCE_FILE } from '../../syntax/source.js';
import { type Updates, updateEntries } from '../../workspace/entries.js';
import { specifiersIn } from '../../workspace/import-graph.js';
import { type ImportMap, plainEntry, readNpmSpecifier } from '../../workspace/import-maps.js';
import { declaredIn, SECTIONS } from '../../workspace/package.js';
import { Draft } from '../draft.js';
import type { Note } from '../notes.js';
import { type Revision, type Revisions, revised } from '../revisions.js';
import { type DenoScope, type DenoView, manifestPathOf, placesOf, scopeOf, sharesManifest } from './view.js';

const npmSpecifier = (bare: string, range: string, slash = ''): string => {
  const name = packageNameOf(bare);
  return `npm:${slash}${name}${range === '*' ? '' : `@${range}`}${bare.slice(name.length)}`;
};

const FIXED: Note = {
  rule: 'manifest',
  status: 'fixed',
  at: { start: 0, end: 0 },
  message: 'The dependencies change with the imports',
  blocks: false,
};

class Restorer {
  readonly drafts: Draft[] = [];
  /** What the rules left the view's package.json declaring. */
  private readonly ranges: Record<string, string>;
  /** The specifiers that are new in some file, and are left to the import maps. */
  private readonly toMap = new Set<string>();

  constructor(
    private readonly view: DenoView,
    private readonly scope: DenoScope,
    private readonly planned: Revisions,
  ) {
    const text = planned.get(manifestPathOf(scope))?.text;
    this.ranges = text ? declaredIn(JSON.parse(text.trimStart())) : scope.ranges;
    const paths = new Set([...scope.inline.keys(), ...planned.keys()]);
    for (const path of paths)
      if (SOURCE_FILE.test(path) && scopeOf(view.scopes, path) === scope) this.restoreSource(path);
    for (const map of scope.maps) this.updateMap(map);
    if (!sharesManifest(scope)) this.replaceManifest();
  }

  private draftOf(path: string, before: string | undefined): Draft {
    const known = this.drafts.find((it) => it.path === path);
    if (!known) this.drafts.push(new Draft(path, before));
    return known ?? (this.drafts.at(-1) as Draft);
  }

  private rangeOf(name: string): string | undefined {
    return this.ranges[name] ?? this.scope.ranges[name] ?? V2_RANGES[name] ?? BROUGHT_BY_V1[name];
  }

  private isRaised(name: string): boolean {
    return name in this.ranges && this.ranges[name] !== this.scope.ranges[name];
  }

  private mapsHave(test: (name: string) => boolean): boolean {
    return this.scope.maps.some(({ imports }) => imports.some((it) => test(plainEntry(it)?.name ?? '')));
  }

  /** A new import is written like those that the file, or else the project, has of that package or of the SDK. */
  private specifierFor(path: string, bare: string, isNew: boolean): string {
    const { scope } = this;
    const name = packageNameOf(bare);
    const inline = scope.inline.get(path) ?? new Map<string, string>();
    const written = inline.get(bare);
    const range = this.rangeOf(name);
    if (written) return this.isRaised(name) ? npmSpecifier(bare, range as string) : written;
    if (!isNew || range === undefined) return bare;
    const inlined = [...inline.values()].map((it) => readNpmSpecifier(it)?.name ?? '');
    if (inlined.includes(name) || (isSdkSpecifier(bare) && inlined.some(isSdkSpecifier)))
      return npmSpecifier(bare, range);
    const isInlineAlone = name in scope.ranges && !(name in declaredIn(scope.real ?? {}));
    if (this.mapsHave((it) => it === name) || (this.mapsHave(isSdkSpecifier) && !isInlineAlone)) this.toMap.add(bare);
    else if (isInlineAlone || !sharesManifest(scope)) return npmSpecifier(bare, range);
    return bare;
  }

  private restoreSource(path: string): void {
    const before = this.view.workspace.read(path)?.text ?? '';
    const { text = before, needs = [] } = this.planned.get(path) ?? {};
    const old = specifiersIn(before);
    const stemOf = (file: string): string => file.replace(SOURCE_FILE, '');
    const draft = this.draftOf(path, text);
    for (const specifier of specifiersIn(text)) {
      const isNew = !old.includes(specifier);
      let written = this.specifierFor(path, specifier, isNew);
      // Deno wants the extension that the file really has.
      const target = stemOf(posix.join(posix.dirname(path), specifier));
      const added =
        isNew &&
        specifier.startsWith('.') &&
        [...needs, ...this.view.workspace.paths].find((it) => stemOf(it) === target);
      if (added) written = stemOf(specifier) + posix.extname(added);
      if (written !== specifier) draft.edits.push(...placesOf(text, specifier).map((at) => replace(at, written)));
    }
    if (
      text === before &&
      [...(this.scope.inline.get(path)?.keys() ?? [])].some((it) => this.isRaised(packageNameOf(it)))
    )
      draft.notes.push(FIXED);
  }

  private updateMap({ path, imports, isInConfig }: ImportMap): void {
    const updates: Updates = new Map();
    for (const [key, target] of imports) {
      const name = plainEntry([key, target])?.name;
      if (name && name in this.scope.ranges && !(name in this.ranges) && (name === V1 || !sharesManifest(this.scope)))
        updates.set(key, undefined);
      else if (name && this.isRaised(name))
        updates.set(key, npmSpecifier(key, this.ranges[name] as string, key.endsWith('/') ? '/' : ''));
    }
    for (const bare of this.toMap) {
      const name = packageNameOf(bare);
      const key = isInConfig || bare === name ? name : `${name}/`;
      if (!imports.some(([it]) => it === key))
        updates.set(key, npmSpecifier(key, this.rangeOf(name) as string, key === name ? '' : '/'));
    }
    this.update(path, ['imports'], updates);
  }

  private update(path: string, keys: string[], updates: Updates): void {
    if (updates.size === 0) return;
    const text =
      (path === manifestPathOf(this.scope) ? undefined : this.planned.get(path)?.text) ??
      this.view.original.read(path)?.text ??
      '';
    const draft = this.draftOf(path, text);
    const edit = updateEntries(path, text, keys, updates, V1);
    draft.edits.push(edit);
    draft.notes.push({ ...FIXED, at: { start: edit.start, end: edit.end } });
  }

  /** The view's package.json was never there. What the rules said of it goes to a file that is. */
  private replaceManifest(): void {
    const { scope, planned } = this;
    const path = manifestPathOf(scope);
    for (const section of SECTIONS) {
      const raised = Object.keys(scope.real?.[section] ?? {}).filter((name) => this.isRaised(name));
      this.update(path, [section], new Map(raised.map((name) => [name, this.ranges[name]])));
    }
    const home = scope.maps[0]?.path ?? ([...scope.inline.keys()][0] as string);
    const notes = planned.get(path)?.notes.filter(({ status }) => status !== 'fixed') ?? [];
    const text = planned.get(home)?.text ?? this.view.workspace.read(home)?.text;
    this.draftOf(home, text).notes.push(...notes.map((note) => ({ ...note, at: FIXED.at })));
  }
}

export function inDenoTerms(view: DenoView, planned: Revisions): Revisions {
  const standIns = view.scopes.filter((it) => !sharesManifest(it)).map(manifestPathOf);
  const real = new Map([...planned].filter(([path]) => !standIns.includes(path)));
  const drafts = view.scopes.flatMap((scope) => new Restorer(view, scope, planned).drafts);
  const restored = new Map<string, Revision>(drafts.map((draft) => [draft.path, draft.revision()]));
  return revised(revised(view.revisions, real), restored);
}
