import { ts } from 'ts-morph';
import { type Edit, type Part, remove, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { typeArgumentsSpan, typeUses } from '../../src/rule/type-uses.js';
import { contains, isAccess } from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import { HEADERS_TYPE, REQUEST_INFO_TYPE } from '../handlers/request-info.js';
import { flavourOf } from '../zod/wrap.js';

type Spelling = (z: () => string, argument: Part, isZod3: boolean) => Part[];

const SPELLED_OUT: Record<string, Spelling> = {
  IsomorphicHeaders: () => [HEADERS_TYPE],
  RequestInfo: () => [REQUEST_INFO_TYPE],
  ZodRawShapeCompat: (z) => [`Record<string, ${z()}.ZodType>`],
  AnySchema: (z) => [`${z()}.ZodType`],
  AnyObjectSchema: (z, _, isZod3) => [`${z()}.${isZod3 ? 'AnyZodObject' : 'ZodObject'}`],
  SchemaOutput: (z, schema) => [`${z()}.output<`, schema, '>'],
  SchemaInput: (z, schema) => [`${z()}.input<`, schema, '>'],
  ShapeOutput: (z, shape) => [`${z()}.output<${z()}.ZodObject<`, shape, '>>'],
};

const DEFAULT_ARGUMENTS = ['Request', 'Notification', 'Result'];

/** What `Server<infer R>` inferred is always the protocol's own type now. */
function inferredAway({ imports }: FileContext, { typeArguments, parent }: ts.NodeWithTypeArguments): Edit[] {
  const branch = ts.findAncestor(parent, ts.isConditionalTypeNode)?.trueType;
  return (typeArguments ?? []).flatMap((argument, index) => {
    const names =
      branch && ts.isInferTypeNode(argument) ? sourceOf(branch).named(argument.typeParameter.name.text) : [];
    const uses = names.filter((name) => branch && contains(branch, name) && ts.isTypeReferenceNode(name.parent));
    return uses.map((use) => replace(use, imports.type(DEFAULT_ARGUMENTS[index] ?? 'Result')));
  });
}

export const removedTypes: Rule = {
  id: 'removed-types',
  summary: 'Spell out the helper types that v2 dropped',
  details: "The types of `zod-compat.js` become zod's own. `Server`, `Client` and their kin lose their type arguments.",
  after: ['context-types'],
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    if (!source.isTypeScript) return;
    for (const [name, spell] of Object.entries(SPELLED_OUT)) {
      for (const { node, v1 } of typeUses(file, name)) {
        if (!v1 || ts.isExpressionWithTypeArguments(node) || file.isDropped(node)) continue;
        const { module, adapter } = flavourOf(file, []);
        const parts = spell(
          () => file.imports.zod(node, module, true),
          node.typeArguments?.[0] ?? 'never',
          adapter !== undefined,
        );
        yield { at: node, message: `v2 has no ${name}`, fix: [replace(node, ...parts)] };
      }
    }
    for (const name of ['Server', 'Client']) {
      const message = `${name} takes no type arguments in v2`;
      for (const use of typeUses(file, name))
        if (use.node.typeArguments)
          yield { at: use.node, message, fix: [remove(typeArgumentsSpan(use)), ...inferredAway(file, use.node)] };
      for (const identifier of source.named(name)) {
        const { parent } = isAccess(identifier.parent) ? identifier.parent : identifier;
        if (!ts.isNewExpression(parent) || !parent.typeArguments || !trace.sdk(parent.expression, `typeof ${name}`))
          continue;
        yield {
          at: parent,
          message,
          fix: [
            remove({ start: parent.expression.end, end: parent.arguments ? parent.arguments.pos - 1 : parent.end }),
          ],
        };
      }
    }
  },
};
