import type { FormatConfig } from 'oxfmt';
import type { ConfigFiles } from './config-files.js';
import type { ImportOrder } from './import-orders.js';
import { Unreadable } from './literal.js';

export type Tool = 'biome' | 'oxfmt' | 'prettier';

/** How one of the project's formatters treats one file. */
export interface Formatter {
  tool: Tool;
  /** False where nothing shows that the tool is ever run on this file. */
  isConfigured: boolean;
  /** Absent where only running the project's code would give them. */
  options?: FormatConfig;
  /** The file name under which oxfmt does what the tool does. */
  formatAs?: string;
  /** Whether plugins may do more to the file than oxfmt does. */
  hasPlugins?: boolean;
  importOrder?: ImportOrder;
}

/** Gives nothing where the project does not use the tool, or keeps it away from this file. */
export type FormatterReader = (files: ConfigFiles, path: string) => Formatter | undefined;

export const JSON_FILE = /\.json[c5]?$/;
export const PROSE_FILE = /\.(ya?ml|mdx?|markdown)$/;

/** What `read` gives, or the formatter without options where its configuration is computed or malformed. */
export function whereReadable(formatter: Formatter, read: () => Formatter | undefined): Formatter | undefined {
  try {
    return read();
  } catch (error) {
    // A value of the wrong type, such as a number for a list of globs, ends in a TypeError.
    if (error instanceof Unreadable || error instanceof TypeError) return formatter;
    throw error;
  }
}
