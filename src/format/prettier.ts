import { posix } from 'node:path';
import type { FormatConfig } from 'oxfmt';
import picomatch from 'picomatch';
import { SOURCE_FILE } from '../syntax/source.js';
import type { ConfigFiles, Script } from './config-files.js';
import { editorConfigFor } from './editorconfig.js';
import { type FormatterReader, whereReadable } from './formatter.js';
import { byPatterns, type PatternOptions } from './import-orders.js';
import { withOverrides } from './overrides.js';

const MODULES = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts'];
const CONFIGS = [
  'package.json',
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5', ...MODULES, 'toml'].map((it) => `.prettierrc.${it}`),
  ...MODULES.map((it) => `prettier.config.${it}`),
];

/** The options that oxfmt has under the same name. */
const SHARED = [
  'arrowParens',
  'bracketSameLine',
  'bracketSpacing',
  'embeddedLanguageFormatting',
  'experimentalOperatorPosition',
  'jsxSingleQuote',
  'objectWrap',
  'printWidth',
  'proseWrap',
  'quoteProps',
  'semi',
  'singleAttributePerLine',
  'singleQuote',
  'tabWidth',
  'trailingComma',
  'useTabs',
];

type Options = FormatConfig & PatternOptions & { plugins?: string[] };

/** The flags of the scripts that run Prettier, under the names of its options. */
function flagsOf(scripts: Script[]): Record<string, string | number | boolean> {
  const flags = scripts.flatMap(({ command }) => [
    ...command.matchAll(/ --(no-)?([a-z-]+)(?:[= ]["']?([^-\s"'][^\s"']*))?/g),
  ]);
  return Object.fromEntries(
    flags.map(([, no, flag = '', value = '']) => {
      const name = flag.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
      const isSwitch = no !== undefined || /Quote$|^useTabs|^bracket|PerLine$/.test(name);
      return [name, isSwitch ? !no && value !== 'false' : Number(value) || value];
    }),
  );
}

/** A script that names no file, as in `prettier --write $FILES`, may be given any. */
function reaches(files: ConfigFiles, { folder, command }: Script, path: string): boolean {
  const words = command.replace(/^.*?prettier\S*/, '').replace(/ --(config|ignore-path|log-level) \S+/g, '');
  const globs = words
    .replace(/["'\\]/g, '')
    .split(/\s+/)
    .filter((it) => /^[^-$!\d]/.test(it))
    .map((it) => posix.join(it, '.'));
  const patterns = globs.flatMap((it) => [it, posix.join(it, '**')]);
  return (
    globs.length === 0 || picomatch.isMatch(files.seenFrom(`${folder}/package.json`, path), patterns, { dot: true })
  );
}

function configuredIn(files: ConfigFiles, config: string, path: string): Options {
  const value = config.endsWith('package.json') ? files.manifest(config).prettier : files.value(config);
  const whole = typeof value === 'string' ? files.value(files.resolve(value, config)) : value;
  return withOverrides(whole as Options, files.seenFrom(config, path));
}

export const prettier: FormatterReader = (files, path) => {
  const nearest = files.around(path, CONFIGS).find((it) => !it.endsWith('package.json') || files.manifest(it).prettier);
  const major = files.majorOf('prettier', path);
  const scripts = files.scriptsRunning('prettier', path);
  if (!nearest && !major && scripts.length === 0) return undefined;

  const folder = scripts[0]?.folder ?? '.';
  const flags = flagsOf(scripts.filter((it) => it.folder === folder));
  const named = (flag: unknown): string[] => (typeof flag === 'string' ? [posix.join(folder, flag)] : []);
  const ignoreFiles = flags.ignorePath ? named(flags.ignorePath) : files.around(path, ['.prettierignore']);
  if (ignoreFiles.some((it) => files.ignores(it, path))) return undefined;

  const [config = nearest] = named(flags.config);
  const isConfigured = scripts.length > 0 ? scripts.some((it) => reaches(files, it, path)) : config !== undefined;
  const formatter = { tool: 'prettier', isConfigured } as const;
  return whereReadable(formatter, () => {
    const all: Options = {
      printWidth: 80,
      trailingComma: major === 1 ? 'none' : major === 2 ? 'es5' : 'all',
      arrowParens: major === 1 ? 'avoid' : 'always',
      ...editorConfigFor(files, path),
      ...(config && configuredIn(files, config, path)),
      ...flags,
    };
    if (all.requirePragma && !/@(format|prettier)\b/.test(files.text(path))) return undefined;
    const plugins = String(all.plugins ?? '');
    const isScript = SOURCE_FILE.test(path);
    const options = Object.fromEntries(SHARED.filter((it) => it in all).map((it) => [it, all[it]]));
    return {
      ...formatter,
      options: { ...options, sortPackageJson: false },
      hasPlugins: isScript && (all.experimentalTernaries === true || /import|jsdoc|organize/.test(plugins)),
      importOrder: plugins.includes('@trivago/') ? byPatterns(all) : undefined,
    };
  });
};
