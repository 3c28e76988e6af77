// A browser sends the headers of 2026-07-28 only if the answer to its preflight lists them.
import { ts } from 'ts-morph';
import { stringOf, unwrap } from '../../../src/syntax/nodes.js';
import { isTestPath } from '../../../src/syntax/source.js';
import { nodesOf } from '../../../src/trace/index.js';
import { mentionsOf } from '../find/request-code.js';
import type { Rewrite } from '../rewrite/rewrite.js';

const NEW_HEADERS = ['Mcp-Protocol-Version', 'Mcp-Method', 'Mcp-Name'];
const KEYS = ['allowedHeaders', 'allowHeaders', 'Access-Control-Allow-Headers', 'access-control-allow-headers'];

/** What a list lacks, spelt as its other names are. */
function missingFrom(listed: string[]): string[] {
  const known = listed.map((it) => it.trim().toLowerCase());
  if (known.includes('*') || !known.some((it) => it === 'content-type' || it.startsWith('mcp-'))) return [];
  const isLowerCase = listed.some((it) => it.trim().startsWith('mcp-'));
  return NEW_HEADERS.filter((it) => !known.includes(it.toLowerCase())).map((it) =>
    isLowerCase ? it.toLowerCase() : it,
  );
}

export function allowNewHeaders(rewrite: Rewrite, paths: string[]): void {
  const { subproject } = rewrite;
  const editable = paths.filter((path) => subproject.project.workspace.isTarget(path) && !isTestPath(path));
  for (const name of KEYS.flatMap((key) => mentionsOf(subproject, editable, key))) {
    const { parent } = name;
    const given = ts.isCallExpression(parent)
      ? parent.arguments[1]
      : ts.isPropertyAssignment(parent)
        ? parent.initializer
        : ts.isShorthandPropertyAssignment(parent)
          ? name
          : undefined;
    const inner = given && unwrap(given);
    const value =
      inner && ts.isCallExpression(inner) && ts.isPropertyAccessExpression(inner.expression)
        ? inner.expression.expression
        : inner;
    for (const list of value ? nodesOf(subproject.trace.values(value), ts.isExpression) : []) {
      if (!editable.includes(list.getSourceFile().fileName)) continue;
      const layout = rewrite.layoutOf(list);
      const text = stringOf(list);
      const elements = ts.isArrayLiteralExpression(list) ? list.elements : undefined;
      const missing = missingFrom(text?.split(',') ?? elements?.flatMap((it) => stringOf(it) ?? []) ?? []);
      const last = elements?.at(-1);
      if (missing.length === 0) continue;
      if (text !== undefined) rewrite.replace(list, layout.string([text, ...missing].join(', ')));
      else if (last) {
        const gap = layout.startsLine(last) ? `,${layout.eol}${layout.indentAt(last)}` : ', ';
        rewrite.replace(last, last, missing.map((it) => gap + layout.string(it)).join(''));
      }
    }
  }
}
