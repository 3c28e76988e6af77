// The one file that `--stateless` adds to a project. It has only the sections that the project comes to use.
import type { FileContext } from '../../../src/rule/file-context.js';
import type { GeneratedModule } from '../../../src/rule/generated.js';
import { closure } from '../../../src/workspace/import-graph.js';
import { LISTENING } from './listening.js';
import { ONE_SERVER } from './one-server.js';
import { PER_REQUEST } from './per-request.js';
import { QUESTIONS } from './questions.js';
import { ROUTING } from './routing.js';

/**
 * In `code`, «this» is written in TypeScript alone, and ‹this› or a line that starts with § in JavaScript alone. Its
 * comments have no apostrophes, which the layout would take for quotes.
 */
export interface Section {
  /** The names that it takes from each module. Those of types start with `type `. */
  imports?: Record<string, string>;
  code: string;
}

const SECTIONS = { ...ROUTING, ...PER_REQUEST, ...QUESTIONS, ...LISTENING, ...ONE_SERVER } satisfies Record<
  string,
  Section
>;
export type GeneratedName = keyof typeof SECTIONS;
const NAMES = Object.keys(SECTIONS) as GeneratedName[];

const ABOUT = `// Serves clients of the 2026-07-28 revision of MCP ("modern") with code that was written for the 2025 one.
// Written by mcp-migrate. It is yours to change, and to delete once nothing imports it.`;

function importLines(sections: Section[], user: FileContext): string[] {
  const byModule = new Map<string, Set<string>>();
  for (const [from, names] of sections.flatMap(({ imports = {} }) => Object.entries(imports)))
    byModule.set(from, new Set([...(byModule.get(from) ?? []), ...names.split(', ')]));
  const plain = (name: string): string => name.replace('type ', '');
  return [...byModule]
    .sort(([a], [b]) => Number(a.startsWith('@')) - Number(b.startsWith('@')) || a.localeCompare(b))
    .flatMap(([from, set]) => {
      const names = [...set]
        .filter((it) => it === plain(it) || !set.has(plain(it)))
        .sort((a, b) => plain(a).localeCompare(plain(b), 'en'));
      const list = (all: string[]): string =>
        all.join().length + from.length < 60
          ? `{ ${all.join(', ')} }`
          : `{\n${all.map((it) => `  ${it},\n`).join('')}}`;
      const [types, values] = [
        names.filter((it) => it !== plain(it)).map(plain),
        names.filter((it) => it === plain(it)),
      ];
      if (user.source.isTypeScript)
        return `import ${values.length > 0 ? list(names) : `type ${list(types)}`} from '${from}';`;
      const load = user.imports.isCommonJs
        ? `const ${list(values)} = require('${from}');`
        : `import ${list(values)} from '${from}';`;
      return [
        ...(values.length > 0 ? [load] : []),
        ...(types.length > 0 ? [`/** @import { ${types.join(', ')} } from '${from}' */`] : []),
      ];
    });
}

export function erasModule(used: readonly GeneratedName[]): GeneratedModule {
  return {
    name: 'mcp-eras',
    write(user) {
      const needed = closure(used, (name) =>
        NAMES.filter((other) => new RegExp(`\\b${other}\\b`).test(SECTIONS[name].code)),
      );
      const names = NAMES.filter((name) => needed.has(name));
      const sections = names.map((name): Section => SECTIONS[name]);
      const { isCommonJs } = user.imports;
      const code = sections
        .map((section) => section.code)
        .join('\n\n')
        .replace(/^(?=(?:async )?function (\w+))/gm, (_, name) =>
          used.includes(name) && !isCommonJs ? 'export ' : '',
        );
      const body = user.source.isTypeScript
        ? code
            .replace(/^§.*\n/gm, '')
            .replace(/[«»]|‹[^›]*›/g, '')
            .replace(/\/\*\*\n \* (.*)\n \*\//g, '/** $1 */')
        : code.replace(/«[^»]*»|[‹›]/g, '').replace(/^§/gm, '');
      const exports = isCommonJs ? `module.exports = { ${names.filter((it) => used.includes(it)).join(', ')} };` : '';
      return `${[[ABOUT, ...importLines(sections, user)].join('\n'), body, exports].filter(Boolean).join('\n\n')}\n`;
    },
  };
}
