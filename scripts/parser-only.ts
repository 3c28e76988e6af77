import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Plugin } from 'esbuild';

const FIRST_SECTION = '// src/compiler/corePublic.ts';
const SECTION_AFTER_PARSER = '// src/compiler/commandLineParser.ts';

/** The language service gives nodes their methods. These are the ones that our source may call. */
const NODE_METHODS = `
const Name = objectAllocator.getIdentifierConstructor();
setObjectAllocator({ getPrivateIdentifierConstructor: () => Name });
Object.defineProperty(Name.prototype, 'text', { get() { return idText(this); } });
for (const { prototype } of [Name, objectAllocator.getNodeConstructor(), objectAllocator.getTokenConstructor()]) {
  prototype.getSourceFile = function () { return getSourceFileOfNode(this); };
  prototype.getStart = function () { return getTokenPosOfNode(this); };
  prototype.getText = function () { return this.getSourceFile().text.slice(this.getStart(), this.end); };
}`;

/** Drops the two largest parts that tree shaking cannot: the file system host, and the messages of other phases. */
function withoutUnused(code: string): string {
  const used = new Set(code.match(/(?<=\bDiagnostics\.)\w+/g));
  return code
    .replace(/^\/\/ src\/compiler\/sys\.ts$.*?(?=^\/\/ src\/)/ms, 'var sys;\n')
    .replace(/^ {2}(\w+): diag\(\d.*\n/gm, (line, name: string) => (used.has(name) ? line : ''));
}

/** Every `ts.name` in our source that exists at run time. */
function usedMembers(compiler: object): string[] {
  const sources = ['src', 'transforms'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => readFileSync(join(folder, file), 'utf8')),
  );
  const names = sources.flatMap((text) => [...text.matchAll(/(?<![\w.])ts\.(\w+)/g)].map((match) => match[1] ?? ''));
  return [...new Set(names)].filter((name) => name in compiler);
}

/**
 * Serves `import { ts } from 'ts-morph'` with just the parser of ts-morph's compiler, which loads in a quarter of the
 * time. The build fails if the source uses a member from outside the parser.
 */
export const parserOnly: Plugin = {
  name: 'parser-only',
  setup(bundler) {
    const require = createRequire(import.meta.url);
    const compilerPath = require.resolve('@ts-morph/common/dist/typescript.js');
    bundler.onResolve({ filter: /^ts-morph$/ }, () => ({ path: 'entry', namespace: 'parser' }));
    bundler.onResolve({ filter: /^compiler$/, namespace: 'parser' }, () => ({ path: 'compiler', namespace: 'parser' }));
    bundler.onLoad({ filter: /^entry$/, namespace: 'parser' }, () => ({ contents: "export * as ts from 'compiler';" }));
    bundler.onLoad({ filter: /^compiler$/, namespace: 'parser' }, () => {
      const text = readFileSync(compilerPath, 'utf8');
      const [start, end] = [text.indexOf(FIRST_SECTION), text.indexOf(SECTION_AFTER_PARSER)];
      if (start < 0 || end < 0) throw new Error(`${compilerPath} is no longer laid out as this plugin expects`);
      const helpers = text.slice(text.indexOf('var __defProp'), text.indexOf('var __copyProps'));
      const exported = usedMembers(require(compilerPath)).join(', ');
      return {
        contents: `${helpers}${withoutUnused(text.slice(start, end))}${NODE_METHODS}\nexport { ${exported} };`,
        resolveDir: '.',
      };
    });
  },
};
