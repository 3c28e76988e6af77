import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, relative } from 'node:path';

// `import` would first scan all of the compiler for its exports.
const ts: typeof import('typescript') = createRequire(import.meta.url)('typescript');

/** Writes just the declarations that `entry` leads to, where `tsc` would write one for every source file. */
export function writeDeclarations(entry: string, outdir: string): void {
  const program = ts.createProgram([entry], {
    module: ts.ModuleKind.NodeNext,
    lib: ['lib.es2023.d.ts'],
    types: [],
    strict: true,
    noCheck: true,
    declaration: true,
    emitDeclarationOnly: true,
  });
  const files = new Set([entry]);
  for (const file of files) {
    const { emitSkipped } = program.emit(program.getSourceFile(file), (_, text) => {
      const target = join(outdir, relative(dirname(entry), file).replace(/\.ts$/, '.d.ts'));
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
      for (const { fileName: specifier } of ts.preProcessFile(text).importedFiles) {
        if (specifier.startsWith('.')) files.add(join(dirname(file), specifier.replace(/\.js$/, '.ts')));
      }
    });
    if (emitSkipped) throw new Error(`Cannot write the declarations of ${file}`);
  }
}
