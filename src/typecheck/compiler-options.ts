// A project's options, in the terms of TypeScript 7, which has dropped some and changed the defaults of others.
import type { Project } from '../workspace/project.js';
import type { TsConfig } from '../workspace/tsconfig.js';
import { versionOf } from '../workspace/versions.js';
import { absolute } from './overlay.js';

const DROPPED =
  /^(baseUrl|esModuleInterop|allowSyntheticDefaultImports|downlevelIteration|alwaysStrict|out(File|Dir)?|rootDir|declaration(Dir|Map)?|emitDeclarationOnly|composite|incremental|tsBuildInfoFile|(inlineS|s)ourceMap|importHelpers|plugins|isolatedDeclarations)$/;
const BEFORE_6 = { strict: false, types: ['*'], noUncheckedSideEffectImports: false, target: 'es2015' };
/** For where the project says nothing, or its base config is not installed. */
const USUAL = {
  strict: true,
  types: ['*'],
  target: 'esnext',
  jsx: 'preserve',
  skipLibCheck: true,
  allowImportingTsExtensions: true,
};

function defaultsOf(project: Project, config: TsConfig | undefined): object {
  if (!config?.isWhole) return USUAL;
  const version = versionOf(project.workspace, project.packageOf(config.path), 'typescript') ?? '5';
  return Number.parseInt(version, 10) < 6 ? BEFORE_6 : {};
}

/** `sources` gives the file behind each specifier that would otherwise lead to build output, which may be absent or stale. */
export function compilerOptionsOf(
  project: Project,
  config: TsConfig | undefined,
  sources: Map<string, string>,
): object {
  const own = Object.entries(config?.json.compilerOptions ?? {}).filter(
    ([key, value]) => !DROPPED.test(key) && value !== null,
  );
  const options: Record<string, unknown> = { ...defaultsOf(project, config), ...Object.fromEntries(own) };
  if (/^es[35]$/i.test(String(options.target))) options.target = 'es2015';
  if (!/^(node16|nodenext|bundler)$/i.test(String(options.moduleResolution)))
    Object.assign(options, { moduleResolution: 'bundler', module: 'preserve' });
  const paths: TsConfig['paths'] = [
    ...(config?.baseUrl ? ([['*', [`${config.baseUrl}/*`]]] satisfies TsConfig['paths']) : []),
    ...(config?.paths ?? []),
    ...[...sources].map(([specifier, path]): [string, string[]] => [specifier, [path]]),
  ];
  return {
    ...options,
    paths: Object.fromEntries(paths.map(([pattern, targets]) => [pattern, targets.map((it) => absolute(project, it))])),
    noEmit: true,
    noCheck: false,
    noErrorTruncation: false,
  };
}
