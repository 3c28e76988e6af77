// tsx reads one file at a time, so it cannot drop a type that is re-exported as if it were a value, or describe types
// to decorators. A project that needs either is compiled whole, in memory, and tsx gets that text.
import fs from 'node:fs';
import { createRequire, register } from 'node:module';
import { resolve } from 'node:path';
import type * as Morph from 'ts-morph';
import { wrapMethod } from './sdk-shapes.js';

/** The JavaScript for each TypeScript file that `entry` reaches, by its path. */
function compile(entry: string, tsConfigFilePath: string): Map<string, string> {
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
  const compiled = new Map<string, string>();
  const program = project.getProgram().compilerObject;
  program.emit(undefined, (output, text, _hasMark, _onError, [source] = []) => {
    if (source && /\.[cm]?jsx?$/.test(output)) compiled.set(resolve(source.fileName), text);
  });
  return compiled;
}

/** Must come before tsx is loaded, so that tsx reads through it. */
export function compileProject(entry: string, tsconfig: string): void {
  const compiled = compile(entry, tsconfig);
  register(new URL('./source-hook.cjs', import.meta.url), { data: compiled });
  wrapMethod(fs, 'readFileSync', (_self, args, read) => compiled.get(args[0] as string) ?? read(...args));
}
