import { ts } from 'ts-morph';
import { assertMemoryFor } from '../plan/memory.js';
import { type Access, accessedName, callOf, isAccess } from './nodes.js';

export const SOURCE_FILE = /\.[cm]?[jt]sx?$/;
const TEST_FILE =
  /(^|\/)(tests?|__tests__|__mocks__|e2e)\/|[.-](test|spec)(-?(helper|util)s?)?\.[cm]?[jt]sx?$|(^|\/)test-?(helper|util)s?[./]/;
export const MAX_SOURCE_LENGTH = 5_000_000;
const TREE_BYTES_PER_CHARACTER = 100;
const MAX_DEPTH = 1_000;

/** One version of a file. The engine keeps its parse for as long as the workspace hands out the same object. */
export interface Document {
  readonly path: string;
  /** With its byte order mark, if it has one. */
  readonly text: string;
  /** If false, `text` is fit only for searching. */
  readonly isUtf8: boolean;
}

export type Name = ts.Identifier | ts.PrivateIdentifier | ts.StringLiteralLike;

/** Why a file cannot be analysed. */
export interface Refusal {
  reason: string;
  offset: number;
  isSyntaxError?: boolean;
}

const sourcesByTree = new WeakMap<ts.SourceFile, Source>();
const parses = new WeakMap<Document, Source | Refusal>();

/** Whether the file is JavaScript or TypeScript, by its extension or, with none, by its shebang. */
export function isScript({ path, text }: Pick<Document, 'path' | 'text'>): boolean {
  return (
    SOURCE_FILE.test(path) ||
    (!/\.[^/]*$/.test(path) && /^\uFEFF?#!.*\b(node|nodejs|tsx|ts-node|bun|deno)\b/.test(text))
  );
}

export function isTypeScriptPath(path: string): boolean {
  return /\.[cm]?tsx?$/.test(path);
}

export function isTestPath(path: string): boolean {
  return TEST_FILE.test(path);
}

/** A parsed file, indexed by name in one walk. It is never changed. */
export class Source {
  readonly isTypeScript: boolean;
  /** String literals that name a package of the SDK, old or new. */
  readonly sdkStrings: ts.LiteralLikeNode[] = [];
  /** `var` declarations, which belong to their function and not to their block. */
  readonly hoisted: ts.VariableDeclaration[] = [];
  /** Literals whose line breaks are part of their value. */
  readonly verbatim: ts.Node[] = [];
  private readonly names = new Map<string, Name[]>();

  constructor(
    readonly path: string,
    readonly text: string,
    readonly tree: ts.SourceFile,
  ) {
    this.isTypeScript = isTypeScriptPath(path);
    sourcesByTree.set(tree, this);
    this.index();
  }

  /** Identifiers with this text, and strings that stand for a key. */
  named(name: string): Name[] {
    return this.names.get(name) ?? [];
  }

  has(name: string): boolean {
    return this.names.has(name);
  }

  /** Every `x.name` and `x['name']`. */
  accesses(name: string): Access[] {
    return this.named(name).flatMap((node) =>
      isAccess(node.parent) && node.parent.expression !== node && accessedName(node.parent) === name ? node.parent : [],
    );
  }

  /** Every `x.name(…)`. */
  methodCalls(name: string): ts.CallExpression[] {
    return this.accesses(name).flatMap((access) => callOf(access) ?? []);
  }

  private index(): void {
    const { SyntaxKind } = ts;
    let parent: ts.Node = this.tree;
    let depth = 0;
    const add = (name: Name): void => {
      const { text } = name;
      const list = this.names.get(text);
      if (list) list.push(name);
      else this.names.set(text, [name]);
    };
    const visit = (node: ts.Node): void => {
      (node as { parent: ts.Node }).parent = parent;
      const { kind } = node;
      if (kind === SyntaxKind.Identifier || kind === SyntaxKind.PrivateIdentifier) add(node as Name);
      else if (kind >= SyntaxKind.StringLiteral && kind <= SyntaxKind.TemplateTail) {
        const { text } = node as ts.LiteralLikeNode;
        if (text.includes('@modelcontextprotocol')) this.sdkStrings.push(node as ts.LiteralLikeNode);
        if (kind >= SyntaxKind.NoSubstitutionTemplateLiteral || parent.kind === SyntaxKind.JsxAttribute)
          this.verbatim.push(node);
        else if (/\\\r?\n/.test(this.text.slice(node.pos, node.end))) this.verbatim.push(node);
        if (ts.isStringLiteralLike(node) && text.length < 40) add(node);
        return;
      } else if (kind === SyntaxKind.VariableDeclaration && !(parent.flags & ts.NodeFlags.BlockScoped)) {
        if (parent.kind !== SyntaxKind.CatchClause) this.hoisted.push(node as ts.VariableDeclaration);
      }
      if (++depth > MAX_DEPTH) throw new RangeError('too deep');
      const outer = parent;
      parent = node;
      if (!this.isTypeScript) (node as { jsDoc?: ts.JSDoc[] }).jsDoc?.forEach(visit);
      ts.forEachChild(node, visit);
      parent = outer;
      depth--;
    };
    ts.forEachChild(this.tree, visit);
  }
}

export function sourceOf(node: ts.Node): Source {
  return sourcesByTree.get(node.getSourceFile()) as Source;
}

function treeOf(path: string, text: string, readsJsDoc: boolean): ts.SourceFile {
  assertMemoryFor(text.length * TREE_BYTES_PER_CHARACTER);
  // The parser takes a shebang only at offset 0.
  const code = text.replace(/^\uFEFF#!/, ' //');
  if (/\.jsonc?$/.test(path)) return ts.parseJsonText(path, code);
  const jsDocParsingMode = readsJsDoc ? ts.JSDocParsingMode.ParseAll : ts.JSDocParsingMode.ParseNone;
  const kind = SOURCE_FILE.test(path) ? undefined : ts.ScriptKind.JS;
  return ts.createSourceFile(path, code, { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode }, false, kind);
}

function firstErrorOf(tree: ts.SourceFile): Refusal | undefined {
  const [error] = (tree as ts.SourceFile & { parseDiagnostics: ts.DiagnosticWithLocation[] }).parseDiagnostics;
  if (!error) return undefined;
  const message = typeof error.messageText === 'string' ? error.messageText : error.messageText.messageText;
  return { reason: message.replace(/\.$/, ''), offset: error.start, isSyntaxError: true };
}

/** For a script or JSON. Any other text has none. */
export function syntaxErrorIn({ path, text }: Pick<Document, 'path' | 'text'>): Refusal | undefined {
  return isScript({ path, text }) || /\.jsonc?$/.test(path) ? firstErrorOf(treeOf(path, text, false)) : undefined;
}

function parseAnew({ path, text, isUtf8 }: Document): Source | Refusal {
  if (!isUtf8) return { reason: 'The file is not valid UTF-8', offset: Math.max(0, text.indexOf('\uFFFD')) };
  if (text.length > MAX_SOURCE_LENGTH)
    return { reason: 'The file is over the limit of 5 million characters', offset: 0 };
  try {
    const tree = treeOf(path, text, !isTypeScriptPath(path));
    const error = firstErrorOf(tree);
    return error ? { ...error, reason: `The file has a syntax error: ${error.reason}` } : new Source(path, text, tree);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return { reason: 'The file nests deeper than the limit of 1,000 levels', offset: 0 };
  }
}

/** False only where the file is sure not to have the name. It parses nothing. */
export function mayName(document: Document, name: string): boolean {
  const parsed = parses.get(document);
  return parsed instanceof Source ? parsed.has(name) : document.text.includes(name);
}

export function isParsed(document: Document): boolean {
  return parses.has(document);
}

/** It parses nothing, so a file that nobody has asked for passes unless its size or its encoding is against it. */
export function isKnownUnreadable(document: Document): boolean {
  const parsed = parses.get(document);
  return parsed ? !(parsed instanceof Source) : !document.isUtf8 || document.text.length > MAX_SOURCE_LENGTH;
}

export function parse(document: Document): Source | Refusal {
  let result = parses.get(document);
  if (!result) {
    result = parseAnew(document);
    parses.set(document, result);
  }
  return result;
}
