// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what must not reach a terminal
const CONTROL = /[\0-\x08\n-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Spells out line breaks, escape codes and direction marks, so that the text is one line and only text. */
export function printable(text: string): string {
  return text.replace(CONTROL, (character) => {
    if (character === '\n') return '\\n';
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

export function printableLines(text: string): string[] {
  return text.split(/\r?\n/).map(printable);
}

/** One word of a command that the user may paste into a shell. */
export function shellWord(text: string): string {
  if (process.platform === 'win32') return /^[\w.:\\/-]+$/.test(text) ? text : `"${text}"`;
  const word = text.startsWith('-') ? `./${text}` : text;
  return /^[\w@./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
