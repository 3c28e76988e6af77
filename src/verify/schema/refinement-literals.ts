// A refinement does not show in a listed schema, but its source names the values that it is there to tell apart.
import { ts } from 'ts-morph';
import type { Program } from '../../runtime/program.js';
import { descendants, isFunction, keyOf, numberOf } from '../../syntax/nodes.js';
import { isReference } from '../../syntax/scope.js';
import { stringsMatching } from './patterns.js';

const REFINERS = ['refine', 'superRefine', 'check', 'transform', 'preprocess', 'custom', 'pipe'];
/** What describes a refusal, as against deciding it. */
const WORDING = ['message', 'error', 'code', 'path'];
const DEEPEST = 3;
const LONGEST_TEXT = 100;
const MOST_PER_FIELD = 80;

export interface Literals {
  texts: string[];
  numbers: number[];
}

/** What the refinements that may apply to a field, by its name, have in their source. */
export type LiteralsFor = (field: string) => Literals;

function literalsIn(program: Program, code: ts.Node, seen: Set<ts.Node>, depth = 0): (string | number)[] {
  if (seen.has(code) || depth > DEEPEST) return [];
  seen.add(code);
  const isWording = (node: ts.Node): boolean =>
    !!ts.findAncestor(node, (it) =>
      it === code
        ? 'quit'
        : ts.isThrowStatement(it) ||
          (WORDING.includes(keyOf((it as ts.PropertyAssignment).name) ?? '') && ts.isPropertyAssignment(it)),
    );
  return [code, ...descendants(code, (node): node is ts.Node => !isWording(node))].flatMap((node) => {
    if (ts.isStringLiteralLike(node)) return node.text.length <= LONGEST_TEXT ? node.text : [];
    if (ts.isRegularExpressionLiteral(node)) return stringsMatching(node.text.replace(/^\/|\/\w*$/g, ''), 6);
    if (!isReference(node)) return numberOf(node) ?? [];
    return program.declarationsOf(node).flatMap((declaration) => {
      const value = (declaration as ts.VariableDeclaration).initializer ?? declaration;
      return literalsIn(program, value, seen, depth + 1);
    });
  });
}

/** The field whose schema has the refinement, unless that is an object's or may be used for any. */
function fieldOf(call: ts.CallExpression): string | undefined {
  const holder = ts.findAncestor(
    call,
    (it) => ts.isPropertyAssignment(it) || isFunction(it) || ts.isVariableDeclaration(it),
  );
  const hasFields =
    descendants(call.expression, ts.isObjectLiteralExpression).length > 0 || !/^z\b/.test(call.getText());
  return holder && ts.isPropertyAssignment(holder) && !hasFields ? keyOf(holder.name) : undefined;
}

export function refinementLiterals(programs: Program[]): LiteralsFor {
  const refinements = programs.flatMap((program) =>
    REFINERS.flatMap((name) => program.methodCalls(name)).flatMap((call) => {
      const [decider] = call.arguments;
      const isSchema = /zod|\bz\.|[Ss]chema/.test(call.getSourceFile().text);
      return decider && isSchema ? { field: fieldOf(call), values: literalsIn(program, decider, new Set()) } : [];
    }),
  );
  return (field) => {
    const applying = [field, undefined].flatMap((wanted) => refinements.filter((it) => it.field === wanted));
    const values = [...new Set(applying.flatMap((it) => it.values))].slice(0, MOST_PER_FIELD);
    return {
      texts: values.filter((it) => typeof it === 'string'),
      numbers: values.filter((it) => typeof it === 'number'),
    };
  };
}
