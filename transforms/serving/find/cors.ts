// What a project's CORS set-up lets in.
import { ts } from 'ts-morph';
import { FALLBACKS, isOperation, propertyOf, propertyValue, stringOf, unwrap } from '../../../src/syntax/nodes.js';
import type { Source } from '../../../src/syntax/source.js';
import { nodesOf, type Tracer } from '../../../src/trace/index.js';
import { valuesOf, variableOf } from './variables.js';

export interface Origins {
  /** Those that are written out. */
  named: string[];
  /** Whether it also lets in others: all of them, or some that only the running program knows. */
  isOpen: boolean;
}

function collect(trace: Tracer, expression: ts.Node, origins: Origins, depth = 0): void {
  const node = unwrap(ts.isSpreadElement(expression) ? expression.expression : expression);
  const text = stringOf(node);
  const variable = variableOf(node);
  const isVariable = variable && ts.isVariableDeclaration(variable.declaration);
  if (text !== undefined && URL.canParse(text) && !text.includes('*')) origins.named.push(text);
  else if (node.kind === ts.SyntaxKind.FalseKeyword) return;
  else {
    // A default stands only until someone sets the variable, and a branch only on some runs.
    const isChoice = isOperation(node, ...FALLBACKS) || ts.isConditionalExpression(node);
    const values =
      isChoice || isVariable || text !== undefined || ts.isArrayLiteralExpression(node) ? [] : trace.values(node);
    const literals = values.every((it) => it.kind === 'node')
      ? nodesOf(values, ts.isExpression).filter((it) => it !== node)
      : [];
    const parts = ts.isArrayLiteralExpression(node) ? node.elements : isVariable ? valuesOf(variable) : literals;
    if (parts.length === 0 || depth > 6 || (isVariable && parts.length > 1)) origins.isOpen = true;
    else for (const part of parts) collect(trace, part, origins, depth + 1);
  }
}

/** The origins that `cors()`, or a header that is set by hand, lets in. */
export function corsOrigins(trace: Tracer, sources: Source[]): Origins {
  const origins: Origins = { named: [], isOpen: false };
  for (const source of sources) {
    const names = source.named('cors').flatMap(({ parent }) => {
      const binding = ts.isImportDeclaration(parent)
        ? parent.importClause
        : ts.isCallExpression(parent)
          ? parent.parent
          : undefined;
      const name = binding && (binding as ts.NamedDeclaration).name;
      return name && ts.isIdentifier(name) ? source.named(name.text) : [];
    });
    for (const { parent: call } of new Set(names)) {
      if (
        !ts.isCallExpression(call) ||
        !trace.values(call.expression).some((it) => it.kind === 'external' && it.module === 'cors')
      )
        continue;
      const options = call.arguments[0] ? nodesOf(trace.values(call.arguments[0]), ts.isObjectLiteralExpression) : [];
      const origin = options[0] && propertyOf(options[0], 'origin');
      if (origin && options.length === 1) collect(trace, propertyValue(origin), origins);
      else origins.isOpen = true;
    }
    for (const { parent } of [
      ...source.named('Access-Control-Allow-Origin'),
      ...source.named('access-control-allow-origin'),
    ]) {
      const value = ts.isCallExpression(parent)
        ? parent.arguments[1]
        : ts.isPropertyAssignment(parent)
          ? parent.initializer
          : undefined;
      if (value) collect(trace, value, origins);
    }
  }
  return origins;
}
