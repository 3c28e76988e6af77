import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Morph from 'ts-morph';
import { SCOPE, V1 } from '../sdk/packages.js';
import { sourceOf } from '../syntax/source.js';
import type { Project } from '../workspace/project.js';

/** Stands in for the SDK where it is not installed. The compiler prefers the real one. */
const SDK_STUB = `declare module '${V1}/*' { export class McpServer { private brand; } }
declare module '${SCOPE}/server' { export class McpServer { private brand; } }`;

/**
 * The full type checker, for the few questions that the tracer leaves open, such as a value that went through
 * another package's generics. Loading it costs about a second, so most runs never do.
 */
export class Checker {
  private readonly programs = new Map<string | undefined, Morph.Project>();

  constructor(private readonly project: Project) {}

  /** Undefined where the checker does not know either. */
  isMcpServer(node: Morph.ts.Node): boolean | undefined {
    const isServer = (type: Morph.Type): boolean => {
      const symbol = type.getSymbol();
      const isSdk = symbol
        ?.getDeclarations()
        .some((it) => /@modelcontextprotocol|sdk-stub/.test(it.getSourceFile().getFilePath()));
      const parts = [
        ...type.getUnionTypes(),
        ...type.getIntersectionTypes(),
        ...(type.getTargetType() ?? type).getBaseTypes(),
      ];
      return (isSdk === true && symbol?.getName() === 'McpServer') || parts.some(isServer);
    };
    const type = this.typeOf(node);
    return type && isServer(type);
  }

  isText(node: Morph.ts.Node): boolean | undefined {
    const type = this.typeOf(node);
    return type && type.getApparentType().getProperty('charAt') !== undefined;
  }

  private typeOf(node: Morph.ts.Node): Morph.Type | undefined {
    const { path, text } = sourceOf(node);
    const program = this.programFor(path);
    const absolute = join(this.project.workspace.root, path);
    const known = program.getSourceFile(absolute);
    const file = known ?? program.createSourceFile(absolute, text, { overwrite: true });
    // ts-morph drops the byte order mark of a file that it reads itself.
    const start = node.getStart() - (text.length - file.compilerNode.text.length);
    try {
      const type = file
        .getDescendantAtStartWithWidth(start, node.end - node.getStart())
        ?.getType()
        .getNonNullableType();
      return !type || type.isAny() || type.isUnknown() ? undefined : type;
    } catch (error) {
      // The checker recurses along a chain of aliases, however long it is.
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  private programFor(path: string): Morph.Project {
    const config = this.project.modules.configFor(path);
    let program = this.programs.get(config?.path);
    if (!program) {
      const morph: typeof Morph = createRequire(import.meta.url)('ts-morph');
      const { root } = this.project.workspace;
      const compilerOptions: Morph.CompilerOptions = {
        allowJs: true,
        strict: true,
        types: [],
        lib: ['lib.es2023.d.ts'],
        module: morph.ModuleKind.Preserve,
        moduleResolution: morph.ModuleResolutionKind.Bundler,
        paths: Object.fromEntries(
          config?.paths.map(([pattern, targets]) => [pattern, targets.map((it) => join(root, it))]) ?? [],
        ),
      };
      program = new morph.Project({ compilerOptions });
      program.createSourceFile(join(root, 'sdk-stub.d.ts'), SDK_STUB, { overwrite: true });
      this.programs.set(config?.path, program);
    }
    return program;
  }
}
