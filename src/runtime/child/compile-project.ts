// tsx reads one file at a time, so it cannot drop a type that is re-exported as if it were a value, or describe types
// to decorators. A project that needs either is read whole by the compiler, and tsx gets what that emits.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type * as Morph from 'ts-morph';
import type { Compiled } from './adapt-reads.js';

const EXPORT_LIST_OR_DECORATOR = /\bexport\s*\{|(^|\()\s*@/m;

/** Compiles those of the files that `entry` reaches which tsx may get wrong. */
export function compileProject(entry: string, tsConfigFilePath: string): Compiled {
  const morph: typeof Morph = createRequire(import.meta.url)('ts-morph');
  const project = new morph.Project({
    tsConfigFilePath,
    skipAddingFilesFromTsConfig: true,
    compilerOptions: {
      module: morph.ModuleKind.Preserve,
      moduleResolution: morph.ModuleResolutionKind.Bundler,
      noCheck: true,
      noEmit: false,
      noEmitOnError: false,
      emitDeclarationOnly: false,
      rewriteRelativeImportExtensions: false,
    },
  });
  project.addSourceFileAtPath(entry);
  project.resolveSourceFileDependencies();
  const compiled: Compiled = new Map();
  const program = project.getProgram().compilerObject;
  for (const source of program.getSourceFiles().filter(({ text }) => EXPORT_LIST_OR_DECORATOR.test(text))) {
    program.emit(source, (output, text) => {
      if (/\.[cm]?jsx?$/.test(output)) compiled.set(resolve(source.fileName), text);
    });
  }
  return compiled;
}
