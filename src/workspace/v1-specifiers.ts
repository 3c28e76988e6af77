// Reads a migrated text afresh for what still loads v1, so that nothing rests on what the rules believe they did.
import { ts } from 'ts-morph';
import { isV1Specifier, V1 } from '../sdk/packages.js';
import { isScript, parse, SOURCE_FILE, Source } from '../syntax/source.js';
import { specifiersIn } from './import-graph.js';

/** Files with code that we read for signs of the SDK, and do not rewrite. */
export const COMPONENT_FILE = /\.(vue|svelte|astro|html?)$/;

/** Files that can hold imports, although we rewrite only JavaScript and TypeScript. */
export function canImport(path: string): boolean {
  return SOURCE_FILE.test(path) || COMPONENT_FILE.test(path);
}

export function isToolConfig(path: string): boolean {
  return /(^|\/)([\w.-]*\.config\.[\w.]+|(es)?build[\w.-]*\.[cm]?[jt]s|bundle[\w.-]*\.[cm]?[jt]s|[tj]sconfig[\w.-]*\.json|package\.json|(deno|jsr)\.jsonc?|\.mocharc\.\w+)$/.test(
    path,
  );
}

export function v1SpecifiersIn(path: string, text: string): string[] {
  if (!text.includes(V1)) return [];
  const source = isScript({ path, text }) ? parse({ path, text, isUtf8: true }) : undefined;
  if (!(source instanceof Source)) return specifiersIn(text).filter(isV1Specifier);
  const loads = ({ text: value, parent }: ts.LiteralLikeNode): boolean => {
    if (isToolConfig(path) && !ts.isImportDeclaration(parent) && !(ts.isCallExpression(parent) && isV1Specifier(value)))
      return false;
    const callee = ts.isCallExpression(parent) ? parent.expression.getText() : '';
    const isPath = /^\S*$/.test(value) && (value.startsWith(`${V1}/`) || value.includes(`node_modules/${V1}`));
    return isPath || (value === V1 && (ts.isImportDeclaration(parent) || /^import$|require|resolve/.test(callee)));
  };
  return source.sdkStrings.filter(loads).map((literal) => literal.text);
}
