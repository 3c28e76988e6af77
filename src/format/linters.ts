// What a project's linter asks of imports, as far as the text of its configuration shows.
import { posix } from 'node:path';
import { declaredIn } from '../workspace/package.js';
import type { ConfigFiles } from './config-files.js';

const CONFIGS = [
  ...['js', 'mjs', 'cjs', 'ts', 'mts', 'cts'].map((it) => `eslint.config.${it}`),
  ...['', '.js', '.cjs', '.json', '.yml', '.yaml'].map((it) => `.eslintrc${it}`),
  '.oxlintrc.json',
  'package.json',
];
const INLINE_TYPE = /[{,]\s*type \w+( as \w+)?\s*[,}]/;

/** `either`: both are allowed, but for a list of nothing but inline types. */
export type TypeImportStyle = 'inline' | 'separate' | 'either';

/** What the shared configurations that a manifest declares depend on, where they are installed. */
function pluginsOfShared(files: ConfigFiles, manifest: string): string[] {
  return Object.keys(declaredIn(files.manifest(manifest)))
    .filter((name) => name.includes('eslint-config'))
    .map((name) => files.manifest(posix.join(manifest, '../node_modules', name, 'package.json')))
    .flatMap(({ dependencies, peerDependencies }) => Object.keys({ ...dependencies, ...peerDependencies }));
}

/** The configurations and manifests around `path`, which name the linter's plugins and rules. */
export function linterText(files: ConfigFiles, path: string): string {
  const configs = files.around(path, CONFIGS);
  return files.once(`linter ${configs}`, () =>
    configs
      .flatMap((it) => [files.text(it), ...(it.endsWith('package.json') ? pluginsOfShared(files, it) : [])])
      .join('\n'),
  );
}

/** Undefined where there is no linter. A shared configuration may forbid what the project never writes. */
export function typeImportStyle(files: ConfigFiles, path: string): TypeImportStyle | undefined {
  const text = linterText(files, path);
  const configs = files.around(path, CONFIGS);
  return files.once(`types ${configs}`, () => {
    if (!/eslint|oxlint|biome|"xo"/.test(`${configs} ${text}`)) return undefined;
    const forbidsRepeats = /(?<!\/)no-duplicate-imports["']?\s*:(?!\s*\[?\s*(["']?off|0))/.test(text);
    if ((forbidsRepeats && !/allowSeparateTypeImports\W+true/.test(text)) || /prefer-inline(?!\W+false)/.test(text))
      return 'inline';
    const sources = [...files.workspace.paths].filter((it) => /(?<!\.d)\.[cm]?tsx?$/.test(it));
    return /prefer-top-level|separatedType/.test(text) || !sources.some((it) => INLINE_TYPE.test(files.text(it)))
      ? 'separate'
      : 'either';
  });
}
