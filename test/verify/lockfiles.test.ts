import { expect, test } from 'vitest';
import { lockedVersion } from '../../src/workspace/lockfiles.js';
import { Project } from '../../src/workspace/project.js';
import { specifierOf } from '../../src/workspace/versions.js';
import { Workspace } from '../../src/workspace/workspace.js';

const importer = (folder: string, version: string) =>
  `  ${folder}:\n    dependencies:\n      zod:\n        specifier: 'catalog:'\n        version: ${version}(peer@1.0.0)\n\n`;

const MANAGERS = {
  pnpm: {
    'pnpm-workspace.yaml': 'catalog:\n  zod: ^3.20.0\n',
    'pnpm-lock.yaml': `---\nimporters:\n\n${importer('app', '3.21.0')}---\nimporters:\n\n${importer('.', '3.22.0')}${importer('app', '3.24.1')}packages:\n`,
  },
  yarn: {
    '.yarnrc.yml': 'catalog:\n  zod: ^3.20.0\n',
    'yarn.lock': '"zod@npm:3.22.0":\n  version: 3.22.0\n\n"zod@npm:^3.1.0, zod@npm:^3.20.0":\n  version: 3.24.1\n',
  },
  bun: {
    'package.json': '{ "workspaces": { "catalog": { "zod": "^3.20.0" } } }',
    'bun.lock':
      '{\n  "packages": {\n    "zod": ["zod@3.22.0", "", {}],\n\n    "app/zod": ["zod@3.24.1", "", {}],\n  }\n}\n',
  },
};

test.for(Object.entries(MANAGERS))("%s's catalog and lockfile give a member's own version", ([, files]) => {
  for (const lineEnd of ['\n', '\r\n']) {
    const workspace = new Workspace('/nowhere', new Set(), () => false);
    const all = { ...files, 'app/package.json': '{ "name": "app", "dependencies": { "zod": "catalog:" } }' };
    for (const [path, text] of Object.entries(all)) workspace.override(path, text.replaceAll('\n', lineEnd));
    const app = new Project(workspace).packageOf('app/package.json');
    const range = specifierOf(workspace, 'zod', 'catalog:');
    expect([range, lockedVersion(workspace, app, 'zod', [range])]).toEqual(['^3.20.0', '3.24.1']);
  }
});
