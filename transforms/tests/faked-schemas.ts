// A test that fakes a schema finds its handler by a mark on the fake, where the code now passes the method.
import { ts } from 'ts-morph';
import { type Edit, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import { METHODS } from '../../src/sdk/protocol.js';
import {
  accessedName,
  contains,
  EQUALS,
  isAccess,
  isOperation,
  keyOf,
  methodName,
  NOT_EQUALS,
  propertyValue,
  stringOf,
  unwrap,
} from '../../src/syntax/nodes.js';
import type { ModuleMock } from './mock-factories.js';

interface Mark {
  text: string;
  /** The keys that lead from the fake to the text, innermost first. */
  path: string[];
}

export interface FakedKey {
  at: ts.Node;
  message: string;
  advice: string;
  fix?: Edit[];
}

function marksOf(fake: ts.Node, path: string[] = []): Mark[] {
  const [text, value] = [stringOf(fake), unwrap(fake)];
  if (text) return [{ text, path }];
  if (!ts.isObjectLiteralExpression(value)) return [];
  return value.properties
    .filter(ts.isPropertyAssignment)
    .flatMap(({ name, initializer }) => marksOf(initializer, [keyOf(name) ?? '', ...path]));
}

/** `call[0]` in `call[0].name`, for the path `name`. */
function ownerAlong(node: ts.Node, [key, ...rest]: string[]): ts.Node | undefined {
  if (key === undefined) return node;
  return isAccess(node) && accessedName(node) === key ? ownerAlong(node.expression, rest) : undefined;
}

function keyAt({ layout }: FileContext, at: ts.Node, { path }: Mark, method: string): FakedKey[] {
  const { parent } = at;
  const key = {
    at,
    message: 'This test finds a handler by its faked schema, and v2 sets handlers by name',
    advice: `Compare the first argument of \`setRequestHandler()\` with '${method}'.`,
  };
  const renamed = replace(at, layout.string(method));
  if (isOperation(parent, ...EQUALS, ...NOT_EQUALS)) {
    const read = parent.left === at ? parent.right : parent.left;
    const owner = ownerAlong(read, path);
    return owner ? [{ ...key, fix: owner === read ? [renamed] : [replace(read, owner), renamed] }] : [];
  }
  const isLookup =
    ts.isElementAccessExpression(parent) || /^(get|toHaveBeen\w*CalledWith)$/.test(methodName(parent) ?? '');
  if (!isLookup) return [];
  return [path.length === 0 ? { ...key, fix: [renamed] } : key];
}

export function fakedSchemaKeys(file: FileContext, { exports, statement }: ModuleMock): FakedKey[] {
  return (exports?.properties ?? []).flatMap((property) => {
    const method = METHODS[keyOf(property.name) ?? ''];
    if (!method) return [];
    return marksOf(propertyValue(property)).flatMap((mark) =>
      file.source
        .named(mark.text)
        .filter((it) => ts.isStringLiteralLike(it) && !contains(statement, it))
        .flatMap((it) => keyAt(file, it, mark, method)),
    );
  });
}
