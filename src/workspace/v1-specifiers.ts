// Reads a migrated text afresh for what still loads v1, so that nothing rests on what the rules believe they did.
import { ts } from 'ts-morph';
import { isV1Specifier, V1 } from '../sdk/packages.js';
import { isInvocation } from '../syntax/nodes.js';
import { isScript, parse, SOURCE_FILE, Source } from '../syntax/source.js';
import { specifiersIn } from './import-graph.js';

/** Files with code that we read for signs of the SDK, and do not rewrite. */
export const COMPONENT_FILE = /\.(vue|svelte|astro|html?)$/;

/** Files that can hold imports, although we rewrite only JavaScript and TypeScript. */
export function canImport(path: string): boolean {
  return SOURCE_FILE.test(path) || COMPONENT_FILE.test(path);
}

export function isToolConfig(path: string): boolean {
  return /(^|\/)([\w.-]*\.config\.[\w.]+|(es)?build[\w.-]*\.[cm]?[jt]s|bundle[\w.-]*\.[cm]?[jt]s|[tj]sconfig[\w.-]*\.json|package\.json|jsr\.jsonc?|\.mocharc\.\w+)$/.test(
    path,
  );
}

const SCRIPT_BLOCK = /<script\b[^>]*>([\s\S]*?)<\/script>|^\uFEFF?---\r?\n([\s\S]*?)\n---|<!--[\s\S]*?-->/gi;
/** Calls that print a text, or search one for it. */
const READS_TEXT =
  /^console\.|Error$|\.(includes|startsWith|endsWith|indexOf|split|to(Be|Equal|Contain|Match|Throw))$|^(describe|it|test)$/;
const FROM_URL = new RegExp(`^https?://\\S*/${V1}([@/]|$)`);

function isOnlyText({ parent }: ts.Node): boolean {
  if (ts.isBinaryExpression(parent)) return /^[=!]==?$/.test(parent.operatorToken.getText());
  return ts.isCaseClause(parent) || (isInvocation(parent) && READS_TEXT.test(parent.expression.getText()));
}

/** Also as Deno writes it, and from a CDN. */
const loadsV1 = (specifier: string): boolean =>
  isV1Specifier(specifier) || FROM_URL.test(specifier) || specifier.startsWith(`npm:${V1}`);

function inScript(path: string, text: string): string[] {
  const source = text.includes(V1) ? parse({ path, text, isUtf8: true }) : undefined;
  if (!(source instanceof Source)) return specifiersIn(text).filter(loadsV1);
  const loads = (literal: ts.LiteralLikeNode): boolean => {
    const { text: value, parent } = literal;
    if (isToolConfig(path) && !ts.isImportDeclaration(parent) && !(ts.isCallExpression(parent) && isV1Specifier(value)))
      return false;
    const callee = ts.isCallExpression(parent) ? parent.expression.getText() : '';
    if (ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || /^import$|require|resolve/.test(callee))
      return loadsV1(value) || value.includes(`node_modules/${V1}`);
    const isPath = /^\S*$/.test(value) && (value.startsWith(`${V1}/`) || value.includes(`node_modules/${V1}`));
    return isPath && !isOnlyText(literal);
  };
  return source.sdkStrings.filter(loads).map((literal) => literal.text);
}

export function v1SpecifiersIn(path: string, text: string): string[] {
  if (!text.includes(V1)) return [];
  if (isScript({ path, text })) return inScript(path, text);
  // The rest of a page may show code, and runs none.
  return [...text.matchAll(SCRIPT_BLOCK)].flatMap(([, script, frontMatter]) =>
    inScript('block.ts', script ?? frontMatter ?? ''),
  );
}
