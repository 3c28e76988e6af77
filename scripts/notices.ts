import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

export const NOTICES_FILE = 'THIRD-PARTY-NOTICES.txt';

function noticeOf(folder: string): string {
  const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').replaceAll('\r\n', '\n').trim());
  return `${'='.repeat(80)}\n${name} (${license})\n\n${texts.join('\n\n')}\n\n`;
}

/** The licence of every package that has code in the bundles, and of `others`. */
export function noticesFor({ outputs }: Metafile, others: string[] = []): string {
  const folders = new Set(others);
  let parser = '';
  for (const [path, { bytesInOutput }] of Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs))) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
    if (folder && bytesInOutput > 0) folders.add(folder);
    if (path === 'parser:compiler') {
      const origin = 'This is the parser alone, cut from the compiler that ts-morph ships.';
      parser = `${noticeOf('node_modules/typescript')}Copyright (c) Microsoft Corporation. ${origin}\n\n`;
    }
  }
  return `The bundles in this folder contain code from these packages.\n\n${[...folders].sort().map(noticeOf).join('')}${parser}`;
}
