import type { OxfmtConfig } from 'oxfmt';
import { editorConfigFor } from './editorconfig.js';
import { type FormatterReader, whereReadable } from './formatter.js';
import { withOverrides } from './overrides.js';

const CONFIGS = ['.oxfmtrc.json', '.oxfmtrc.jsonc', 'oxfmt.config.ts', 'oxfmt.config.mts'];

export const oxfmt: FormatterReader = (files, path) => {
  const [config] = files.around(path, CONFIGS);
  const isConfigured = config !== undefined || files.scriptsRunning('oxfmt', path).length > 0;
  if (!isConfigured && !files.majorOf('oxfmt', path)) return undefined;
  if (files.around(path, ['.prettierignore']).some((it) => files.ignores(it, path))) return undefined;
  const formatter = { tool: 'oxfmt', isConfigured } as const;
  return whereReadable(formatter, () => {
    const { ignorePatterns = [], ...settings } = (config ? files.value(config) : {}) as OxfmtConfig;
    if (config && files.ignores(config, path, ignorePatterns)) return undefined;
    const own = withOverrides(settings, files.seenFrom(config ?? 'package.json', path));
    // Sorting Tailwind's classes would load the project's configuration of Tailwind, which is code.
    const { sortTailwindcss: _, experimentalTailwindcss: __, $schema: ___, ...options } = own;
    return { ...formatter, options: { ...editorConfigFor(files, path), ...options } };
  });
};
