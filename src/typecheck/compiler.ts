// TypeScript's native compiler, in a process of its own. It reads files, and neither writes nor runs any.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { API, type Diagnostic, DiagnosticCategory, type Snapshot } from 'typescript7/sync';
import { UsageError } from '../plan/usage-error.js';

/** What the compiler is to see in place of the disk. All paths are absolute. */
export interface Overlay {
  files: Record<string, string>;
  symlinks: Record<string, { target: string }>;
}

export interface ProgramRequest {
  /** Where the options' relative paths start. */
  folder: string;
  compilerOptions: object;
  /** The files to check. */
  files: string[];
  /** Further files that declare things for them. */
  ambient: string[];
  /** Also checks the declarations that pass this test, if the program loads them. */
  alsoChecks?: (file: string) => boolean;
}

export type { Diagnostic };

/** The process is short-lived, and by default spends a third of its time collecting garbage. */
const RARE_COLLECTION = '500';

function executable(): string {
  const manifest = createRequire(import.meta.url).resolve('typescript7/package.json');
  const native = createRequire(manifest).resolve(
    `@typescript/typescript-${process.platform}-${process.arch}/package.json`,
  );
  return join(dirname(native), 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc');
}

function start(cwd: string): API {
  const { GOGC } = process.env;
  process.env.GOGC ??= RARE_COLLECTION;
  try {
    return new API({ cwd, tsserverPath: executable() });
  } finally {
    if (GOGC === undefined) delete process.env.GOGC;
  }
}

export class Compiler {
  private api?: API;
  /** Kept until the next is made, which then shares its parsed files. */
  private snapshot?: Snapshot;

  constructor(private readonly cwd: string) {}

  /** The errors of each program. */
  check(overlay: Overlay, requests: ProgramRequest[]): Diagnostic[][] {
    try {
      this.api ??= start(this.cwd);
      return this.errorsOf(this.api, overlay, requests);
    } catch (error) {
      const [cause] = (error as Error).message.split('\n');
      throw new UsageError(
        `The TypeScript compiler could not run: ${cause}. --no-typecheck migrates without the check.`,
      );
    }
  }

  close(): void {
    this.api?.close();
  }

  private errorsOf(api: API, overlay: Overlay, requests: ProgramRequest[]): Diagnostic[][] {
    const createPrograms = requests.map(({ folder, compilerOptions, files, ambient }) => ({
      rootFiles: [...new Set([...files, ...ambient])],
      compilerOptions: api.parseJsonConfigFileContent(
        { compilerOptions, files: [] },
        { configFileName: join(folder, 'tsconfig.json') },
      ).options,
    }));
    const snapshot = api.createSnapshot({ fileSystem: { kind: 'layer', ...overlay }, createPrograms });
    this.snapshot?.dispose();
    this.snapshot = snapshot;
    return requests.map(({ files, alsoChecks }, index) => {
      const program = snapshot.operation.createdPrograms[index];
      const all = [...files, ...(alsoChecks ? (program?.getSourceFileNames().filter(alsoChecks) ?? []) : [])];
      const found = [...(program?.getSyntacticDiagnostics(all) ?? []), ...(program?.getSemanticDiagnostics(all) ?? [])];
      return found.filter(({ category }) => category === DiagnosticCategory.Error);
    });
  }
}
