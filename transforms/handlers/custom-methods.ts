import { ts } from 'ts-morph';
import { type Edit, type Part, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import { originsOf } from '../../src/rule/origins.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import {
  accessedName,
  accessOn,
  bindingKey,
  type FunctionNode,
  isFunction,
  isRepeatable,
  methodName,
  parametersOf,
  propertyOf,
  propertyValue,
  receiverOf,
  stringOf,
  unwrap,
} from '../../src/syntax/nodes.js';
import { declarationsOf, referencesTo } from '../../src/syntax/scope.js';
import { sourceOf } from '../../src/syntax/source.js';
import { follow, isZod, kindsOf, nodesOf, PEER, sdkCalls } from '../../src/trace/index.js';
import { flavourOf } from '../zod/wrap.js';
import { methodsOfSchema } from './handlers.js';
import { patchedSchemas } from './patched-setters.js';

interface Definition {
  method?: string;
  params?: ts.Node;
  /** Whether it extends another schema, whose params it then has. */
  inherits: boolean;
}

function constantText({ trace }: FileContext, node: ts.Node | undefined): string | undefined {
  const [only, another] = node ? originsOf(trace, node) : [];
  return another ? undefined : stringOf(only);
}

/** Takes out the declaration of a schema that only this call used. */
function withoutDeclaration({ layout }: FileContext, schema: ts.Node): Edit[] {
  const [declaration] = ts.isIdentifier(schema) ? declarationsOf(schema) : [];
  if (!declaration || !ts.isVariableDeclaration(declaration) || referencesTo(declaration).length > 1) return [];
  const statement = declaration.parent.parent;
  const isAlone = ts.isVariableStatement(statement) && statement.declarationList.declarations.length === 1;
  return isAlone &&
    !statement.modifiers &&
    ts.isCallExpression(declaration.initializer ?? schema) &&
    !/require\(/.test(statement.getText())
    ? [layout.removeLines(statement)]
    : [];
}

function definitionOf(file: FileContext, schema: ts.Node, depth = 0): Definition | undefined {
  const { trace } = file;
  const node = unwrap(schema);
  if (depth > 10) return undefined;
  if (!ts.isCallExpression(node)) {
    const [target] = ts.isIdentifier(node) ? declarationsOf(node).flatMap((it) => follow(trace, it, 'value')) : [];
    const written =
      target && 'node' in target && ts.isVariableDeclaration(target.node) ? target.node.initializer : undefined;
    const [made, another] = trace.values(node).filter(isZod);
    const source = written ?? (another ? undefined : made?.call);
    return source && definitionOf(file, source, depth + 1);
  }
  const [shape] = node.arguments[0] ? nodesOf(trace.values(node.arguments[0]), ts.isObjectLiteralExpression) : [];
  const method = shape && propertyOf(shape, 'method');
  if (!shape || !method)
    return /^(passthrough|strict|strip|loose|describe)$/.test(methodName(node) ?? '')
      ? definitionOf(file, receiverOf(node) as ts.Node, depth + 1)
      : undefined;
  const literal = unwrap(propertyValue(method));
  const params = propertyOf(shape, 'params');
  return {
    method:
      methodName(literal) === 'literal' ? constantText(file, (literal as ts.CallExpression).arguments[0]) : undefined,
    params: params && propertyValue(params),
    inherits: methodName(node) === 'extend',
  };
}

/** Turns the first parameter of a handler from the message into its params. */
function takeParams(file: FileContext, fn: FunctionNode, method: Part[]): Edit[] | undefined {
  const { layout } = file;
  const [parameter] = parametersOf(fn);
  if (!parameter) return [];
  const { name, type } = parameter;
  const retyped =
    type && !/^(any|unknown)$/.test(type.getText()) ? [wrap(type, '', `[${layout.string('params')}]`)] : [];
  if (ts.isObjectBindingPattern(name)) {
    const [only, another] = name.elements;
    return only && !another && bindingKey(only) === 'params' && !only.initializer
      ? [replace(name, only.name), ...retyped]
      : undefined;
  }
  const references = referencesTo(parameter);
  // `const { params } = request` and `const params = request.params` already use the name.
  const params = references.length === 0 ? name.getText() : file.freeName('params', fn);
  const whole = layout.braces('method: ', ...method, params === 'params' ? ', params' : `, params: ${params}`);
  const uses = references.map((reference) => {
    const access = accessOn(reference);
    const key = access?.expression === reference ? accessedName(access) : undefined;
    if (access && key === 'params') return replace(access, params);
    if (access && key === 'method') return replace(access, ...method);
    if (ts.isShorthandPropertyAssignment(reference.parent)) return replace(reference, `${reference.text}: `, ...whole);
    return access || ts.isArrowFunction(reference.parent)
      ? replace(reference, '(', ...whole, ')')
      : replace(reference, ...whole);
  });
  return [replace(name, params), ...retyped, ...uses];
}

function forward(file: FileContext, handler: ts.Expression, method: Part[], isRequest: boolean): Edit {
  const counts = nodesOf(file.trace.values(handler), isFunction).map((fn) => parametersOf(fn).length);
  const count = counts.length > 0 ? Math.max(...counts) : 2;
  if (count === 0) return replace(handler, handler);
  const [params, ctx] = [
    file.freeName('params', handler),
    isRequest && count > 1 ? `, ${file.freeName('ctx', handler)}` : '',
  ];
  const callee = isRepeatable(handler) || ts.isCallExpression(handler) ? [handler] : ['(', handler, ')'];
  const request = file.layout.braces('method: ', ...method, params === 'params' ? ', params' : `, params: ${params}`);
  return replace(handler, `(${params}${ctx}) => `, ...callee, '(', ...request, `${ctx})`);
}

function convert(file: FileContext, call: ts.CallExpression, schema: ts.Expression, handler: ts.Expression): Report {
  const { layout, trace } = file;
  const definition = definitionOf(file, schema);
  const isNamed = isRepeatable(schema);
  const isFactory = ts.isCallExpression(handler) && methodName(handler) !== 'bind';
  if (!definition || (!isNamed && !definition.method) || isFactory) {
    const advice = `Put the schema and the handler in variables, write the schema as z.object({ method: z.literal('…'), params }), and run again.`;
    return {
      at: schema,
      message: "v2 needs the name of this handler's method, and mcp-migrate cannot read it from the schema",
      advice,
      blocks: true,
    };
  }
  const hasParams = definition.params !== undefined || definition.inherits;
  const fromSchema = [`${schema.getText()}.shape.method.value`];
  const method = definition.method === undefined ? fromSchema : [layout.string(definition.method)];
  const anything = (): Part[] => [
    `${file.imports.zod(call, flavourOf(file, trace.shallow(schema)).module)}.object({})`,
  ];
  const isAtHand = definition.params && !isNamed && sourceOf(definition.params) === file.source;
  const params = isAtHand ? [definition.params as ts.Node] : hasParams ? [schema, '.shape.params'] : anything();
  const kept = isNamed
    ? ''
    : layout
        .commentsIn({ start: schema.getStart(), end: definition.params?.getStart() ?? schema.end })
        .map((it) => it + layout.eol + layout.indentAt(schema))
        .join('');
  const gap = layout.gapBefore(schema);
  const head = replace(schema, kept, ...method, `,${gap}`, ...layout.braces('params: ', ...params));
  const body = (isFunction(handler) && takeParams(file, handler, method)) || [
    forward(file, handler, method, methodName(call) === 'setRequestHandler'),
  ];
  return {
    at: schema,
    message: 'A custom method takes its name and a schema of its params in v2',
    fix: [head, ...body, ...(hasParams || definition.method === undefined ? [] : withoutDeclaration(file, schema))],
  };
}

export const customMethods: Rule = {
  id: 'custom-methods',
  summary: 'Set handlers of custom methods by name, with a schema of the params',
  details: 'The handler gets the params in v2, and no longer the whole message.',
  *check(file): Iterable<Report> {
    const { trace, source } = file;
    for (const { call, v1 } of ['setRequestHandler', 'setNotificationHandler'].flatMap((name) =>
      sdkCalls(trace, source, name, PEER),
    )) {
      const [schema, handler, third] = call.arguments;
      if (
        !schema ||
        !handler ||
        third ||
        file.subproject.fact(patchedSchemas).has(schema) ||
        methodsOfSchema(trace, schema).length > 0 ||
        trace.sdk(schema, /^typeof \w*Task\w*Schema$/)
      )
        continue;
      const kinds = kindsOf(trace, trace.shallow(schema));
      if (!kinds.has('text') && (v1 || kinds.has('schema'))) yield convert(file, call, schema, handler);
    }
  },
};
