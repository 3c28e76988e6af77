// Seeded v1 projects, each of which stresses one thing. Those in TypeScript compile under `strict`.
import { addApplication } from './application.js';
import { Draft, type Export, type Flavour } from './draft.js';
import { addClient, addOneFileServer, addServer, SDK, type ServerPlan } from './servers.js';

interface Shape {
  flavour?: Partial<Flavour>;
  /** `sized` multiplies a count by the scale. */
  build(draft: Draft, sized: (count: number) => number): void;
}

function sdkDependencies({ flavour }: Draft): Record<string, string> {
  return { [SDK]: '^1.25.0', zod: flavour.zod === 3 ? '^3.25.0' : '^4.2.0' };
}

function addRoot(draft: Draft, fields: object = { dependencies: sdkDependencies(draft) }): void {
  const isTyped = draft.flavour.language === 'ts';
  const tooling = isTyped && { devDependencies: { '@types/node': '^20.19.0', typescript: '^5.9.0' } };
  draft.addJson('package.json', { name: 'library', private: true, type: 'module', ...fields, ...tooling });
  const compilerOptions = { strict: true, target: 'es2022', module: 'nodenext', types: ['node'], skipLibCheck: true };
  if (isTyped) draft.addJson('tsconfig.json', { compilerOptions: { ...compilerOptions, noEmit: true } });
}

function oneFile(tools: number): Shape['build'] {
  return (draft, sized) => {
    addRoot(draft);
    addOneFileServer(draft, 'src/index.ts', addApplication(draft, 'src', 1)[0] as Export, sized(tools));
  };
}

function project(application: number, modules: number, plan: Partial<ServerPlan> = {}): Shape['build'] {
  return (draft, sized) => {
    addRoot(draft, { dependencies: { ...sdkDependencies(draft), ...(plan.transport && { express: '^5.1.0' }) } });
    const work = addApplication(draft, 'src', sized(application));
    addServer(draft, { folder: 'src', work, modules: sized(modules), toolsPerModule: [2, 6], ...plan });
    addClient(draft, 'src/probe.ts');
  };
}

/** One package in five is a server. The first of those owns a type through which the others get the SDK's objects. */
const monorepo: Shape['build'] = (draft, sized) => {
  addRoot(draft, { workspaces: ['packages/*'] });
  for (let index = 0; index < sized(30); index++) {
    const [folder, isServer] = [`packages/part${index}/src`, index % 5 === 0];
    const work = addApplication(draft, folder, draft.integer(10, 25));
    const hostModule = index > 0 ? '@library/part0/host' : undefined;
    if (isServer) addServer(draft, { folder, work, modules: draft.integer(4, 10), toolsPerModule: [2, 6], hostModule });
    draft.addJson(`packages/part${index}/package.json`, {
      name: `@library/part${index}`,
      version: '1.0.0',
      type: 'module',
      exports: { './*': './src/*.ts' },
      ...(isServer && { dependencies: { ...(hostModule && { '@library/part0': '*' }), ...sdkDependencies(draft) } }),
    });
  }
};

export const SHAPES = {
  small: { build: oneFile(5) },
  typical: { build: project(40, 17) },
  monorepo: { build: monorepo },
  dense: { build: project(3, 300, { toolsPerModule: [3, 7] }) },
  wide: { build: project(2940, 57) },
  onefile: { build: oneFile(100) },
  lowlevel: { build: project(40, 17, { api: 'low-level' }) },
  http: { build: project(40, 17, { transport: 'http' }) },
  javascript: { build: project(40, 17), flavour: { language: 'js' } },
  zod3: { build: project(40, 17), flavour: { zod: 3 } },
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof SHAPES;

export function generate(name: ShapeName, seed: number, scale = 1): Draft {
  const shape: Shape = SHAPES[name];
  const draft = new Draft(seed, { language: 'ts', zod: 4, ...shape.flavour });
  shape.build(draft, (count) => Math.ceil(count * scale));
  return draft;
}
