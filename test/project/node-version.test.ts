import { expect, test } from 'vitest';
import { manifest, repository } from './repository.js';

const WORKFLOW = '.github/workflows/ci.yml';
const job = (strategy, version, more = '') =>
  `jobs:\n  test:\n${strategy}    steps:\n      - uses: actions/setup-node@v4\n        with:\n          node-version: ${version}\n${more}`;
const matrix = (body) => `    strategy:\n      matrix:\n${body.replace(/^/gm, '        ')}\n`;
const expression = (text) => `\${{ ${text} }}`;
const NODE = expression('matrix.node');

test.each([
  ['>=18', '>=20'],
  ['>= 18.17.1', '>= 20.0.0'],
  ['>16', '>=20'],
  ['^18.19.0 || ^20.6.0 || >=22', '^20.6.0 || >=22'],
  ['^16 || >=18', '>=20'],
  ['16.x || 18.x', '20.x'],
  ['>=18 <23', '>=20 <23'],
  ['>=14 <19', '>=20'],
  ['16 - 22', '20 - 22'],
  ['<=22', '>=20 <=22'],
  ['18.17.0', '20.20.0'],
  ['>=20.11', '>=20.11'],
  ['*', '*'],
])('engines %s becomes %s', (before, expected) => {
  const { after } = repository({ 'package.json': manifest({ engines: { node: before, npm: '>=9' } }) });
  expect(JSON.parse(after['package.json']).engines).toEqual({ node: expected, npm: '>=9' });
});

test.each([
  ['.nvmrc', 'v18.17.0\r\n', 'v20\r\n'],
  ['.nvmrc', 'lts/hydrogen\n', 'lts/iron\n'],
  ['.nvmrc', 'lts/*\n', 'lts/*\n'],
  ['.tool-versions', 'python 3.12.1\nnodejs 18.19.0\n', 'python 3.12.1\nnodejs 20.20.0\n'],
  [
    'Dockerfile',
    'FROM --platform=linux/amd64 node:18.17-alpine3.16 AS a\n',
    'FROM --platform=linux/amd64 node:20-alpine AS a\n',
  ],
  [
    'Dockerfile',
    'ARG V=16\nFROM node:$V-slim\nFROM docker.io/library/node:$V\n',
    'ARG V=20\nFROM node:$V-slim\nFROM docker.io/library/node:$V\n',
  ],
  ['ops/api.Dockerfile', 'FROM node:hydrogen@sha256:0a1b\n', 'FROM node:iron\n'],
  ['Dockerfile', 'FROM gcr.io/distroless/nodejs18-debian12\n', 'FROM gcr.io/distroless/nodejs20-debian12\n'],
  ['Dockerfile', 'FROM kindest/k8s-node:1.2\nFROM node:lts\n', 'FROM kindest/k8s-node:1.2\nFROM node:lts\n'],
  ['compose.yaml', 'services:\n  a:\n    image: node:18\n', 'services:\n  a:\n    image: node:20\n'],
  ['kind.yaml', 'nodes:\n  - image: kindest/node:v1.29.0\n', 'nodes:\n  - image: kindest/node:v1.29.0\n'],
  ['README.md', 'Needs Node.js 18+, or Node (v16.1 or later).\n', 'Needs Node.js 20+, or Node (v20.0 or later).\n'],
  [WORKFLOW, job('', "'18.x' # LTS"), job('', "'20.x' # LTS")],
  [WORKFLOW, job(matrix('node: [16, 18, 20, 22]'), NODE), job(matrix('node: [20, 22]'), NODE)],
  [WORKFLOW, job(matrix('node: [22, 18, 16]'), NODE), job(matrix('node: [22]'), NODE)],
  [WORKFLOW, job(matrix('node: [16.x, 18.x]'), NODE), job(matrix('node: [20.x]'), NODE)],
  [WORKFLOW, job(matrix('node:\n  - 18 # old\n  - 22'), NODE), job(matrix('node:\n  - 22'), NODE)],
  [WORKFLOW, job(matrix('node: [1, 2]'), '22'), job(matrix('node: [1, 2]'), '22')],
  [
    WORKFLOW,
    job(matrix('node: [18, 20]\nexclude:\n  - node: 18\n    os: windows'), NODE, '      - if: matrix.node == 18\n'),
    job(matrix('node: [20]'), NODE, '      - if: matrix.node == 20\n'),
  ],
  [WORKFLOW, `env:\n  V: 18\n${job('', expression('env.V'))}`, `env:\n  V: 20\n${job('', expression('env.V'))}`],
])('%s: %j', (path, before, expected) => {
  const { after, todo } = repository({ [path]: before });
  expect(after[path]).toBe(expected);
  expect(todo).toEqual([]);
});

test.each([
  [WORKFLOW, job('', expression('vars.NODE'))],
  ['Dockerfile', 'ARG NODE\nFROM node:$NODE\n'],
])('a version that %s does not hold is left to do, unless engines rules out an old one', (path, text) => {
  const { after, todo } = repository({ [path]: text });
  expect(todo).toMatchObject([{ path, rule: 'node-version' }]);
  expect(after['index.js']).toContain('@modelcontextprotocol/server');
  expect(repository({ [path]: text, 'package.json': manifest({ engines: { node: '>=22' } }) }).todo).toEqual([]);
});

test('a file outside the target is named and not changed', () => {
  const { after, notices } = repository({ '.nvmrc': '18\n' }, { paths: ['index.js'] });
  expect(after['.nvmrc']).toBe('18\n');
  expect(notices).toMatchObject([{ path: '.nvmrc' }]);
});
