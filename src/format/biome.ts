import { posix } from 'node:path';
import type { FormatConfig } from 'oxfmt';
import picomatch from 'picomatch';
import type { ConfigFiles } from './config-files.js';
import { editorConfigFor } from './editorconfig.js';
import { type FormatterReader, JSON_FILE, PROSE_FILE, whereReadable } from './formatter.js';
import { BIOME_1, BIOME_2 } from './import-orders.js';
import { Unreadable } from './literal.js';

const CONFIGS = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];

/** `includes` is of Biome 2, and the other two are of Biome 1. */
interface Scope {
  includes?: string[];
  include?: string[];
  ignore?: string[];
}

type Settings = Scope & Record<string, unknown>;

interface Config extends Scope {
  $schema?: string;
  extends?: string | string[];
  files?: Scope;
  formatter?: Settings;
  javascript?: { formatter?: Settings };
  json?: { formatter?: Settings };
  organizeImports?: Settings;
  assist?: Settings & { actions?: { source?: { organizeImports?: unknown } } };
  overrides?: Config[];
}

function covers({ includes, include, ignore = [] }: Scope, path: string): boolean {
  const matches = (glob: string): boolean => {
    const bare = glob.replace(/^!*(\.\/)?|\/$/g, '');
    const anchored = includes ? bare : `**/${bare}`;
    return picomatch.isMatch(path, [anchored, `${anchored}/**`], { dot: true });
  };
  if (includes) return includes.findLast(matches)?.startsWith('!') === false;
  return (!include || include.some(matches)) && !ignore.some(matches);
}

/** A configuration after those that it extends. */
function chainOf(files: ConfigFiles, config: string, top: string, seen: string[] = []): Config[] {
  if (seen.includes(config)) throw new Unreadable();
  const own = files.value(config) as Config;
  const bases = [own.extends ?? []].flat().map((it) => (it === '//' ? top : files.resolve(it, config)));
  return [...bases.flatMap((base) => chainOf(files, base, top, [...seen, config])), own];
}

/** Lists of globs add up, and any other setting replaces the earlier one. */
function merged(sections: (Scope | undefined)[]): Settings {
  const result: Settings = {};
  for (const [key, value] of sections.flatMap((it) => Object.entries(it ?? {})))
    result[key] = Array.isArray(value) ? [result[key] ?? [], value].flat() : value;
  return result;
}

function translated(settings: Settings): FormatConfig {
  const choice = <T>(key: string, value: string, then: T, otherwise: T): T | undefined =>
    settings[key] === undefined ? undefined : settings[key] === value ? then : otherwise;
  const options = {
    useTabs: choice('indentStyle', 'tab', true, false),
    tabWidth: settings.indentWidth ?? settings.indentSize,
    printWidth: settings.lineWidth,
    singleQuote: choice('quoteStyle', 'single', true, false),
    jsxSingleQuote: choice('jsxQuoteStyle', 'single', true, false),
    quoteProps: choice('quoteProperties', 'preserve', 'preserve', 'as-needed'),
    trailingComma: settings.trailingCommas ?? settings.trailingComma,
    semi: choice('semicolons', 'asNeeded', false, true),
    arrowParens: choice('arrowParentheses', 'asNeeded', 'avoid', 'always'),
    bracketSameLine: settings.bracketSameLine,
    bracketSpacing: settings.bracketSpacing,
    singleAttributePerLine: choice('attributePosition', 'multiline', true, false),
    objectWrap: choice('expand', 'never', 'collapse', 'preserve'),
    experimentalOperatorPosition: choice('operatorLinebreak', 'before', 'start', 'end'),
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

function sortsImports(layers: Config[], path: string): boolean {
  const section = merged(layers.flatMap((it) => [it.organizeImports, it.assist]));
  const action = layers.map((it) => it.assist?.actions?.source?.organizeImports).findLast(Boolean);
  return section.enabled !== false && covers(section, path) && !JSON.stringify(action ?? '').includes('"off"');
}

export const biome: FormatterReader = (files, path) => {
  const configs = files.around(path, CONFIGS);
  const [config = 'biome.json'] = configs;
  const major = files.majorOf('@biomejs/biome', path);
  if (PROSE_FILE.test(path) || (configs.length === 0 && !major)) return undefined;
  const scripts = files.scriptsRunning('biome', path);
  const onlyLints = scripts.length > 0 && scripts.every(({ command }) => /biome\S* lint\b/.test(command));
  const isConfigured = configs.length + scripts.length > 0 && !onlyLints;
  const formatter = { tool: 'biome', isConfigured } as const;
  return whereReadable(formatter, () => {
    const seen = files.seenFrom(config, path);
    const chain = configs.length > 0 ? chainOf(files, config, configs.at(-1) as string) : [];
    if (!covers(merged(chain.map((it) => it.files)), seen)) return undefined;
    const layers = [...chain, ...chain.flatMap((it) => it.overrides ?? []).filter((it) => covers(it, seen))];
    const isFirstMajor = major === 1 || (!Number.isFinite(major) && /\/1\.\d/.test(chain.at(-1)?.$schema ?? ''));
    const importOrder = sortsImports(layers, seen) ? (isFirstMajor ? BIOME_1 : BIOME_2) : undefined;

    const isJson = JSON_FILE.test(path);
    const sectionsOf = (it: Config): (Settings | undefined)[] => [
      it.formatter,
      (isJson ? it.json : it.javascript)?.formatter,
    ];
    const base = [0, 1].flatMap((index) => chain.map((it) => sectionsOf(it)[index]));
    const settings = merged([...base, ...layers.slice(chain.length).flatMap(sectionsOf)]);
    if (settings.enabled === false || !covers(settings, seen))
      return { ...formatter, isConfigured: false, importOrder };
    return {
      ...formatter,
      importOrder,
      // Biome 1 lays package.json out like any other JSON.
      formatAs: isFirstMajor && posix.basename(path) === 'package.json' ? 'plain.json' : undefined,
      options: {
        useTabs: true,
        printWidth: 80,
        ...(isJson && { trailingComma: 'none' }),
        embeddedLanguageFormatting: 'off',
        sortPackageJson: false,
        ...((settings.useEditorconfig ?? !isFirstMajor) ? editorConfigFor(files, path) : {}),
        ...translated(settings),
      },
    };
  });
};
