import { posix } from 'node:path';
import picomatch from 'picomatch';
import { ts } from 'ts-morph';
import { spanOf, wrap } from '../../src/edit/edits.js';
import { Layout } from '../../src/edit/layout.js';
import type { MigratedProject, PackageReport, Rule } from '../../src/rule/rule.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { keyOf, stringOf } from '../../src/syntax/nodes.js';
import { parse, Source } from '../../src/syntax/source.js';
import { escapeRegExp } from '../../src/workspace/lockfiles.js';
import { isInside } from '../../src/workspace/package.js';
import { DOCKERFILE, withinTarget } from './dependencies.js';
import { NEW_FILE_MESSAGE as message, missingCopies, missingExceptions } from './docker-copies.js';

const JEST_CONFIG = /(^|\/)(jest\.config\.\w+|package\.json)$/;

function settingsNamed({ project }: Subproject, path: string, key: string): { value: ts.Node; layout: Layout }[] {
  const document = project.workspace.read(path);
  const source = document?.text.includes(key) ? parse(document) : undefined;
  if (!(source instanceof Source)) return [];
  return source
    .named(key)
    .flatMap(({ parent }) =>
      ts.isPropertyAssignment(parent) && keyOf(parent.name) === key
        ? { value: parent.initializer, layout: new Layout(source, 0) }
        : [],
    );
}

/** A package that publishes its sources by name would be published without the new one. */
function* published(migrated: MigratedProject, subproject: Subproject, added: string[]): Iterable<PackageReport> {
  const { manifestPath: path, manifest, folder } = subproject.pkg;
  const relative = (file: string): string => posix.relative(`/${folder}`, `/${file}`);
  const patterns = (manifest.files ?? [])
    .filter((it) => !it.startsWith('!'))
    .map((it) => it.replace(/^\.?\/|\/$/g, ''));
  const isListed = picomatch(patterns.flatMap((it) => [it, `${it}/**`]));
  const entries = subproject.project.exportedEntries(subproject.pkg);
  const isShipped = (file: string): boolean =>
    isListed(relative(file)) || (/\.[cm]?js$/.test(file) && entries.includes(file));
  const missing = added.filter(
    (file) =>
      !isListed(relative(file)) &&
      subproject.sources.some((user) => isShipped(user.path) && migrated.needsOf(user.path).includes(file)),
  );
  for (const { value, layout } of missing.length > 0 ? settingsNamed(subproject, path, 'files').slice(0, 1) : []) {
    const last = ts.isArrayLiteralExpression(value) ? value.elements.at(-1) : undefined;
    const gap = layout.gapBefore(last);
    if (last)
      yield {
        path,
        at: spanOf(last),
        message,
        fix: [wrap(last, '', missing.map((file) => `,${gap}${JSON.stringify(relative(file))}`).join(''))],
      };
  }
}

/** Some projects tell jest one file at a time that `x.js` is `x.ts`. */
function* mapped(subproject: Subproject, added: string[]): Iterable<PackageReport> {
  for (const path of subproject.paths.filter((it) => JEST_CONFIG.test(it))) {
    for (const { value, layout } of settingsNamed(subproject, path, 'moduleNameMapper')) {
      if (!ts.isObjectLiteralExpression(value)) continue;
      const keys = value.properties.map((it) => keyOf(it.name) ?? '');
      const isByName = value.properties.some(
        (it) => ts.isPropertyAssignment(it) && /\w\.ts$/.test(stringOf(it.initializer) ?? ''),
      );
      const coversAll = keys.some((key) => /[*+]\)?\\\.js\$$/.test(key));
      const names = added.filter((file) => file.endsWith('.ts')).map((file) => posix.basename(file, '.ts'));
      const gap = layout.gapBefore(value.properties[0]);
      const rows = names.map(
        (name) => `${layout.string(`^(.+)/${escapeRegExp(name)}\\.js$`)}: ${layout.string(`$1/${name}.ts`)}`,
      );
      if (isByName && !coversAll && rows.length > 0)
        yield { path, at: spanOf(value), message, fix: [layout.appendProperties(value, [rows.join(`,${gap}`)])] };
    }
  }
}

const RENAMES_OUTPUT = /\b(mv|rename|renamer)\s.*\.[cm]js\b/;

/** A build that changes extensions works for a file that imports no other, and would break its first import. */
function* renamed(migrated: MigratedProject, subproject: Subproject): Iterable<PackageReport> {
  const { pkg, sources, project } = subproject;
  const [script] = Object.entries(pkg.manifest.scripts ?? {}).find(([, it]) => RENAMES_OUTPUT.test(String(it))) ?? [];
  const alone = script
    ? sources.find(({ path }) => migrated.needsOf(path).length > 0 && project.graph.importsOf(path).length === 0)
    : undefined;
  if (!alone) return;
  for (const { value } of settingsNamed(subproject, pkg.manifestPath, script as string).slice(0, 1))
    yield {
      path: pkg.manifestPath,
      at: spanOf(value),
      message: `This script renames what is built, so ${alone.path} would not find the file that is generated for it`,
      advice:
        'Build with no renaming, as with a bundler or from .cts sources, and run again. Or pass --partial and check the build.',
      blocks: true,
    };
}

function* inImages(migrated: MigratedProject): Iterable<PackageReport> {
  const imports = migrated.subprojects.flatMap(({ documents, pkg }) =>
    documents.flatMap(({ path: user }) => migrated.needsOf(user).map((added) => ({ user, added, pkg }))),
  );
  const project = imports.length > 0 ? migrated.subprojects[0]?.project : undefined;
  for (const path of project?.workspace.paths ?? []) {
    const find = DOCKERFILE.test(path) ? missingCopies : path.endsWith('.dockerignore') ? missingExceptions : undefined;
    const document = find && project?.workspace.read(path);
    const folder = project?.packageOf(path).folder ?? '.';
    if (document)
      yield* find(
        document,
        imports.filter(({ user }) => isInside(user, folder)),
      );
  }
}

export const newFiles: Rule = {
  id: 'new-files',
  summary: 'Name a generated file where the project lists its files',
  details:
    'This covers `files` in `package.json`, `COPY` in a Dockerfile, `.dockerignore`, and a `moduleNameMapper` of jest that maps one file at a time. A script that renames the built files keeps its package on v1.',
  *checkProject(migrated): Iterable<PackageReport> {
    for (const subproject of migrated.subprojects) {
      const added = [...new Set(subproject.sources.flatMap(({ path }) => migrated.needsOf(path)))];
      if (added.length > 0)
        yield* [
          ...published(migrated, subproject, added),
          ...mapped(subproject, added),
          ...renamed(migrated, subproject),
        ];
    }
    yield* withinTarget(migrated, inImages(migrated), false);
  },
};
