// tsx reads one file at a time, so it cannot drop a type that is re-exported as if it were a value, or describe types
// to decorators. A project that needs either is compiled whole, in memory, and tsx gets that text.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type * as Morph from 'ts-morph';
import type { Compiled } from './adapt-reads.js';

/** Compiles each file that `entry` reaches. */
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
  program.emit(undefined, (output, text, _hasMark, _onError, [source] = []) => {
    if (source && /\.[cm]?jsx?$/.test(output)) compiled.set(resolve(source.fileName), text);
  });
  return compiled;
}
