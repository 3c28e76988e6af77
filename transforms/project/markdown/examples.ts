// Makes a file that the rules can work on from a code block, which leaves out whatever its reader can think up.
import { V1 } from '../../../src/sdk/packages.js';
import { findV1Export } from '../../../src/sdk/v1-exports.js';
import { lookUp } from '../../../src/syntax/scope.js';
import { parse, Source } from '../../../src/syntax/source.js';
import type { Block } from './blocks.js';

export interface Example {
  extension: string;
  text: string;
  /** The code for the block, from the migrated file. */
  unwrap(text: string): string;
}

const EXTENSIONS: Record<string, string> = {
  ...Object.fromEntries(['ts', 'tsx', 'mts', 'js', 'jsx', 'mjs', 'cjs'].map((it) => [it, it])),
  typescript: 'ts',
  javascript: 'js',
  '': 'ts',
};
const SHOWS_V1 = new RegExp(
  `['"](npm:)?${V1}(?![\\w-])[^'"\\n]*['"](?!\\s*:)|['"]mcp-handler['"]|\\bserver\\s*\\.(tool|prompt|resource|register(Tool|Prompt|Resource)|set(Request|Notification)Handler)\\(`,
);
/** A `...` that spreads nothing. */
const ELLIPSIS = /\.\.\.(?=[ \t]*([,;)}\]]|$|\/[/*]))/gm;
const ELIDED = '$elided$';
const CONTEXT = /\n*void \$context\$;[\s\S]*void \$end\$;/;
const MODULES = ['types', 'server/mcp', 'server/index', 'client/index'].map((it) => `${V1}/${it}.js`);

export function mayShowV1(text: string): boolean {
  return SHOWS_V1.test(text);
}

/** Declares the names that the block takes for granted: `server`, `z` and exports of the SDK. */
function contextOf(source: Source): string[] {
  const isFree = (name: string): boolean =>
    source.named(name).length > 0 &&
    (['value', 'type'] as const).every((it) => lookUp(name, source.tree, it).length === 0);
  const sdkNames = new Set(
    source.text.match(/\b(\w+(Request|Notification|Result)Schema|McpServer|McpError|ErrorCode|ResourceTemplate)\b/g),
  );
  const imports = [...sdkNames].filter(isFree).flatMap((name) => {
    const from = MODULES.findLast((it) => findV1Export(it, name));
    return from ? `import { ${name} } from '${from}';` : [];
  });
  const [name, from] = /\bserver\s*\.set(Request|Notification)Handler/.test(source.text)
    ? ['Server', MODULES[2]]
    : ['McpServer', MODULES[1]];
  return [
    ...imports,
    ...(isFree('z') ? ["import { z } from 'zod';"] : []),
    ...(isFree('server')
      ? [`import { ${name} as $Server } from '${from}';`, 'const server = new $Server($info);']
      : []),
  ];
}

/** Undefined for a block that shows nothing of v1. */
export function exampleOf({ language, code }: Block): Example | 'unreadable' | undefined {
  const extension = EXTENSIONS[language];
  if (!extension || !mayShowV1(code)) return undefined;
  const read = (text: string): Source | undefined => {
    const parsed = parse({ path: `block.${extension}`, text, isUtf8: true });
    return parsed instanceof Source ? parsed : undefined;
  };
  const source = read(code) ?? read(code.replace(ELLIPSIS, ELIDED));
  if (!source) return 'unreadable';
  const context = contextOf(source);
  return {
    extension,
    text: context.length > 0 ? `${source.text}\nvoid $context$;\n${context.join('\n')}\nvoid $end$;\n` : source.text,
    unwrap: (text) =>
      text
        .replace(CONTEXT, '')
        .replaceAll(ELIDED, '...')
        .replace(/\n*$/, /\n*$/.exec(code)?.[0] ?? ''),
  };
}
