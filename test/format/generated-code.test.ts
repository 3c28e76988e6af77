import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import js from '@eslint/js';
import { ESLint } from 'eslint';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { insert } from '../../src/edit/edits.js';
import { Pass } from '../../src/planner/pass.js';
import { survey } from '../../src/planner/survey.js';
import { helperIn } from '../../src/rule/shared-helpers.js';
import { loadWorkspace } from '../../src/workspace/workspace.js';
import { CONTEXT_BRIDGE, WHOLE_BRIDGE } from '../../transforms/bridges/bridge-module.js';
import * as clientHelpers from '../../transforms/clients/helpers.js';
import * as errorHelpers from '../../transforms/errors/helpers.js';
import { requestInfoHelper } from '../../transforms/handlers/request-info.js';
import { EVENT_STORE } from '../../transforms/imports/event-store.js';
import { onlyAt } from '../../transforms/project/upgrades/route-handlers.js';
import { CALLBACK_TYPES } from '../../transforms/registration/callback-types.js';
import { updateCallbacks } from '../../transforms/repairs/update-callbacks.js';
import { erasModule } from '../../transforms/serving/generated/eras-module.js';
import * as handlerHelpers from '../../transforms/serving/sessions/handler-helpers.js';
import { ADAPTERS, adapterNeeds } from '../../transforms/zod/adapter.js';
import { asSchema } from '../../transforms/zod/wrap.js';
import { install, writeFiles } from '../rules/migrate.js';

const SECTIONS = 'transforms/serving/generated';
const sections = await Promise.all(readdirSync(SECTIONS).map((name) => import(resolve(SECTIONS, name))));
const ERAS = sections
  .flatMap(Object.values)
  .flatMap(Object.entries)
  .flatMap(([name, { code = '' }]) => (new RegExp(`^(async )?function ${name}\\b`, 'm').test(code) ? name : []));

const needs = (module, names) => (file) => names.map((name) => file.imports.need(module, name, false));
const helpers = (exported) => (file) =>
  Object.values(exported)
    .flatMap((it) => (it instanceof Map ? [...it.values()] : it))
    .map((helper) => helperIn(file, helper));
const adapter = (file) => {
  file.subproject.fact(adapterNeeds).add('promptFromZod3');
  return needs(ADAPTERS['zod/v3'], ['fromZod3', 'promptFromZod3'])(file);
};
const typedUpdate = (file) => {
  const [{ parent }] = file.source.named('callback');
  const [[[, change]]] = updateCallbacks.repair(parent).ways;
  return [change(file).parts[0].slice(0, -1)];
};
const callbackTypes = (file) => [`(_: ${file.imports.need(CALLBACK_TYPES, 'ToolCallback', true)}) => _`];

/** By the file that holds each: what makes a source use all of it. */
const GENERATORS = {
  'bridges/bridge-module': (file) => [
    ...needs(WHOLE_BRIDGE, ['withV1Methods'])(file),
    ...needs(CONTEXT_BRIDGE, ['withV1Context'])(file),
  ],
  'clients/helpers': helpers(clientHelpers),
  'errors/helpers': helpers(errorHelpers),
  'handlers/request-info': (file) => [requestInfoHelper(file)],
  'imports/event-store': needs(EVENT_STORE, ['InMemoryEventStore']),
  'project/upgrades/route-handlers': (file) => [onlyAt(file)],
  'registration/callback-types': (file) => (file.source.isTypeScript ? callbackTypes(file) : []),
  'repairs/update-callbacks': (file) => (file.source.isTypeScript ? typedUpdate(file) : []),
  'serving/generated/eras-module': needs(erasModule(ERAS), ERAS),
  'serving/sessions/handler-helpers': (file) => Object.values(handlerHelpers).map((helper) => helper(file)),
  'zod/adapter': adapter,
  'zod/wrap': (file) => [helperIn(file, asSchema('zod'))],
};

/** Its comment has the words by which a file is taken to need helpers, or to speak HTTP and OAuth. */
const userOf = (extension) => {
  const names = '{ auth, registerClient, StreamableHTTPClientTransport }';
  const from = "'@modelcontextprotocol/client'";
  return `${extension === 'cjs' ? `const ${names} = require(${from})` : `import ${names} from ${from}`};

// registerTool( requestInfo Error enableJsonResponse
const table = { update: Object.freeze };
table.update({ callback: [auth, registerClient, new StreamableHTTPClientTransport(new URL('http://localhost'))] });
`;
};

const root = mkdtempSync(join(tmpdir(), 'mcp-migrate-'));
const paths = [];
const compilerOptions = { strict: true, checkJs: true, noEmit: true, skipLibCheck: true, module: 'nodenext' };

/** With one user, helpers go at the end of its file. With two, they go into modules. */
function generate(extension, users) {
  const cwd = join(root, `${extension}-${users.length}`);
  writeFiles(cwd, {
    'package.json': JSON.stringify({ type: 'module', dependencies: { '@modelcontextprotocol/sdk': '1.23.0' } }),
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    ...Object.fromEntries(users.map((name) => [`${name}.${extension}`, userOf(extension)])),
  });
  const surveyed = survey(loadWorkspace({ cwd }), {});
  const pass = new Pass(surveyed, {});
  for (const name of users) {
    const file = pass.fileOf(surveyed.project.source(`${name}.${extension}`).tree);
    const used = Object.values(GENERATORS).flatMap((generator) => generator(file));
    file.edits.push(insert(file.source.text.indexOf('table.update'), `Object.freeze([${used.join(', ')}]);\n`));
  }
  for (const { path, text, notes } of pass.finish().values()) {
    expect(notes).toEqual([]);
    writeFiles(cwd, { [path]: text });
    if (!path.startsWith('b.')) paths.push(join(cwd, path));
  }
}

beforeAll(() => {
  for (const extension of ['ts', 'js', 'cjs']) for (const users of [['a'], ['a', 'b']]) generate(extension, users);
  const names = ['client', 'server', 'node'].map((it) => `@modelcontextprotocol/${it}`);
  const dependencies = Object.fromEntries([...names, 'zod', 'zod-to-json-schema'].map((it) => [it, '*']));
  const strictest = { noUnusedLocals: true, noUnusedParameters: true, noUncheckedIndexedAccess: true, types: ['node'] };
  writeFiles(root, {
    'package.json': JSON.stringify({ dependencies }),
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, ...strictest }, files: paths }),
  });
  install(root);
}, 60_000);
afterAll(() => rmSync(root, { recursive: true }));

function complaintsOf(program, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [resolve('node_modules', program), ...args], {
    cwd: root,
    encoding: 'utf8',
  });
  return status === 0 ? '' : stdout + stderr;
}

test('every file that generates code is covered here', () => {
  const generating = readdirSync('transforms', { recursive: true })
    .filter((path) => path.endsWith('.ts'))
    .filter((path) =>
      /: GeneratedModule (=|\{)|new HelperModule|\.helper\(/.test(readFileSync(join('transforms', path), 'utf8')),
    );
  expect(generating.map((it) => it.replaceAll('\\', '/').slice(0, -3)).sort()).toEqual(Object.keys(GENERATORS));
});

test('generated code switches no check off', () => {
  for (const path of paths) {
    const text = readFileSync(path, 'utf8');
    expect(text, path).not.toMatch(/[:<{] ?any\b|\bas (any|never|unknown)\b|@ts-|eslint-disable|biome-ignore/);
  }
});

test('generated code compiles, also as checked JavaScript', () => {
  expect(complaintsOf('typescript7/bin/tsc')).toBe('');
});

test("generated code passes Biome's defaults", () => {
  expect(complaintsOf('@biomejs/biome/bin/biome', 'lint', '--error-on-warnings', '--reporter=github', ...paths)).toBe(
    '',
  );
});

test("generated code passes ESLint's and typescript-eslint's recommendations", { timeout: 120_000 }, async () => {
  const overrideConfig = [
    js.configs.recommended,
    ...tseslint.configs.recommendedTypeChecked,
    { languageOptions: { globals: globals.node, parserOptions: { project: 'tsconfig.json', tsconfigRootDir: root } } },
    { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  ];
  const results = await new ESLint({ cwd: root, overrideConfigFile: true, overrideConfig }).lintFiles(paths);
  const complaints = results.flatMap(({ filePath, messages }) =>
    messages.map((it) => `${filePath.slice(root.length)}:${it.line} ${it.message}`),
  );
  expect(complaints.join('\n')).toBe('');
});
