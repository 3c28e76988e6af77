import { posix } from 'node:path';

export interface Flavour {
  language: 'ts' | 'js';
  zod: 3 | 4;
}

/** A function that one generated file exports. */
export interface Export {
  path: string;
  name: string;
}

const TOPICS = ['shelf', 'loan', 'member', 'author', 'review', 'fine', 'branch', 'hold', 'series', 'donor', 'event'];

export function repeat<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function indent(code: string): string {
  return code.replace(/^(?!$)/gm, '  ');
}

export function importOf({ path, name }: Export, from: string): string {
  const specifier = posix.relative(posix.dirname(from), path).replace(/\.ts$/, '.js');
  return `import { ${name} } from '${specifier.startsWith('.') ? '' : './'}${specifier}';`;
}

/** A project that is being generated. The same seed gives the same files. */
export class Draft {
  readonly files = new Map<string, string>();
  /** How many registrations and request handlers a complete migration must end with. */
  registrations = 0;
  private names = 0;

  constructor(
    private state: number,
    readonly flavour: Flavour,
  ) {}

  /** From `low` to `high`, both included. */
  integer(low: number, high: number): number {
    this.state = (Math.imul(this.state, 1_664_525) + 1_013_904_223) >>> 0;
    return low + Math.floor((this.state / 2 ** 32) * (high - low + 1));
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[this.integer(0, items.length - 1)] as Item;
  }

  /** Between one and `most` different items. */
  someOf<Item>(items: readonly Item[], most: number): Item[] {
    return [...new Set(repeat(this.integer(1, most), () => this.oneOf(items)))];
  }

  chance(percent: number): boolean {
    return this.integer(1, 100) <= percent;
  }

  uniqueName(): string {
    return `${this.oneOf(TOPICS)}${this.names++}`;
  }

  /** `«…»` marks the text that only TypeScript has. */
  addSource(path: string, imports: string[], ...blocks: string[]): void {
    const code = [imports.join('\n'), ...blocks].filter(Boolean).join('\n\n');
    const text = code.replace(/«(.*?)»/gs, this.flavour.language === 'ts' ? '$1' : '');
    this.files.set(path.replace(/\.ts$/, `.${this.flavour.language}`), `${text.trim()}\n`);
  }

  addJson(path: string, value: object): void {
    this.files.set(path, `${JSON.stringify(value, null, 2)}\n`);
  }
}
