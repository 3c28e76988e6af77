import { ts } from 'ts-morph';
import { replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { descendants, isAccess, methodName, propertyOf, receiverOf } from '../../src/syntax/nodes.js';
import { isReference } from '../../src/syntax/scope.js';
import { findSdk, isZod, type Value } from '../../src/trace/index.js';
import { flavourOf } from './wrap.js';

const message = "The SDK's own schemas are zod 4, and do not mix with the project's zod 3";
const SDK_SCHEMA =
  /^typeof \w+Schema(\.(shape\.\w+|(extend|merge|pick|omit|optional|array|partial|passthrough)\(\)))*$/;
const INFERRED: Record<string, string> = { infer: '_output', output: '_output', TypeOf: '_output', input: '_input' };

function isZod3(file: FileContext, values: Value[]): boolean {
  return values.some(isZod) && flavourOf(file, values).adapter !== undefined;
}

/** An extension of a bare message or result needs nothing of the schema that it extends. */
function extension(file: FileContext, call: ts.CallExpression, base: string, field: ts.Node): Report {
  const [shape] = call.arguments;
  const isWhole =
    shape && ts.isObjectLiteralExpression(shape) && propertyOf(shape, 'method') && propertyOf(shape, 'params');
  const isOpen = /^typeof (Result|EmptyResult)Schema$/.test(base);
  if (methodName(call) !== 'extend' || !(isOpen || (isWhole && /^typeof (Request|Notification)Schema$/.test(base))))
    return unmixable(call);
  const { module } = flavourOf(file, file.trace.shallow(field));
  const fix = [
    replace(call.expression, `${file.imports.zod(call, module)}.object`),
    ...(base === 'typeof ResultSchema' ? [wrap(call, '', '.passthrough()')] : []),
  ];
  return { at: call.expression, message, fix };
}

function unmixable(at: ts.Node): Report {
  return { at, message, advice: 'Write this schema with zod 3 alone, or run with --zod upgrade.', blocks: true };
}

export const zod3Mixing: Rule = {
  id: 'zod3-mixing',
  summary: "Keep zod 3 and the SDK's own schemas apart",
  details: `Up to 1.22 they were zod 3 too. \`z.infer\` of one becomes its \`_output\`, and an extension of a bare request or result becomes a
\`z.object\`. Any other mix would throw when it parses, and is reported.`,
  *check(file): Iterable<Report> {
    const { source, trace, layout } = file;
    if (
      !source.text.includes('zod') ||
      !/\b(?!(in|out)put|args|params)\w+Schema\b/.test(source.text) ||
      !flavourOf(file, []).adapter
    )
      return;
    for (const [name, member] of Object.entries(INFERRED)) {
      for (const { parent } of source.named(name)) {
        const type = ts.isQualifiedName(parent) ? parent.parent : parent;
        const [schema] = ts.isTypeReferenceNode(type) ? (type.typeArguments ?? []) : [];
        if (
          schema &&
          findSdk(trace.type(schema), SDK_SCHEMA) &&
          isZod3(file, trace.shallow((type as ts.TypeReferenceNode).typeName))
        ) {
          yield { at: type, message, fix: [replace(type, '(', schema, `)[${layout.string(member)}]`)] };
        }
      }
    }
    if (!file.subproject.isV1Before('1.23.0')) return;
    const isLeaf = (node: ts.Node): node is ts.Node =>
      (isReference(node) || ts.isCallExpression(node)) && !isAccess(node.parent);
    for (const call of descendants(source.tree, ts.isCallExpression)) {
      const receiver = receiverOf(call);
      if (
        !receiver ||
        !/^(extend|merge|object|array|union|intersection|discriminatedUnion|record|tuple|optional|and|or)$/.test(
          methodName(call) ?? '',
        )
      )
        continue;
      const owner = trace.shallow(receiver);
      const base = findSdk(owner, SDK_SCHEMA);
      const parts =
        base || isZod3(file, owner)
          ? call.arguments.flatMap((argument) => [argument, ...descendants(argument, isLeaf, true)])
          : [];
      const field = base && parts.find((part) => isZod3(file, trace.shallow(part)));
      if (base && field) yield extension(file, call, base.path, field);
      else if (!base && parts.some((part) => isLeaf(part) && findSdk(trace.shallow(part), SDK_SCHEMA)))
        yield unmixable(call.expression);
    }
  },
};
