import { printable, printableLines } from './escape.js';

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeSpan(text: string): string {
  const ticks = '`'.repeat(longestBacktickRun(text) + 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return `${ticks}${padding}${printable(text)}${padding}${ticks}`;
}

export function codeBlock(text: string, language = '', indent = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  const lines = [fence + language, ...printableLines(text.replace(/\r?\n$/, '')), fence];
  return lines.map((line) => `${indent}${line}\n`).join('');
}

/** Keeps a message's `code`, and makes the rest plain text that links nothing and mentions nobody. */
export function prose(text: string): string {
  const parts = printable(text).split(/`([^`]+)`|((?:[@#]|www\.)[\w@/.-]*\w)/);
  const pieces = parts.map((part, index) => {
    if (index % 3 === 0) return part.replace(/[\\`*_[\]<>&|~$#]|:(?=\S)|^[-+]|(?<=^\d+)[.)]/g, '\\$&');
    // The space keeps two spans from running together.
    return part && `${index > 3 && parts[index - (index % 3)] === '' ? ' ' : ''}\`${part}\``;
  });
  return pieces.join('').trimStart();
}

export function htmlText(text: string): string {
  return printable(text).replace(/[&<>"'`]/g, (character) => `&#${character.charCodeAt(0)};`);
}
