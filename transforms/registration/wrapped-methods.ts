import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import {
  accessedName,
  accessOn,
  assignedTo,
  callOf,
  contains,
  type FunctionNode,
  isFunction,
  numberOf,
  parametersOf,
  unwrap,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { REGISTER_METHODS } from './servers.js';

/** Whether the wrapper looks at nothing but the name and the last argument, which are in the same places in v2. */
function ignoresLayout(wrapper: FunctionNode): boolean {
  const parameters = parametersOf(wrapper);
  const rest = parameters.at(-1);
  if (!rest?.dotDotDotToken || parameters.length > 2 || !ts.isIdentifier(rest.name)) return false;
  return referencesTo(rest).every((reference) => {
    const access = accessOn(reference);
    if (!access)
      return (
        ts.isSpreadElement(reference.parent) ||
        /\.apply$/.test((reference.parent as ts.CallExpression).expression?.getText() ?? '')
      );
    const isLast = /^\w+(\[\w+\.length - 1\]|\.at\(-1\)|\.slice\(0, -1\)|\.pop\(\))$/.test(
      (callOf(access) ?? access).getText(),
    );
    const isName =
      parameters.length === 1 && ts.isElementAccessExpression(access) && numberOf(access.argumentExpression) === 0;
    return isLast || isName || accessedName(access) === 'push' || /^\w+\.length - 1$/.test(access.parent.getText());
  });
}

function wrappersOf({ source, trace, subproject }: FileContext, name: string): FunctionNode[] {
  const wrappers = source.accesses(name).flatMap((access) => {
    const assigned = assignedTo(access);
    const wrapper = assigned && unwrap(assigned);
    return wrapper && isFunction(wrapper) && trace.sdk(access, `McpServer.${name}`) ? wrapper : [];
  });
  // Calls that went past the wrapper would now go through it.
  const isBypassed = (): boolean =>
    subproject.siblings.some(({ sources }) =>
      sources.some((it) => it.methodCalls(REGISTER_METHODS[name] as string).length > 0),
    );
  return wrappers.length > 0 && wrappers.every(ignoresLayout) && !isBypassed() ? wrappers : [];
}

export const wrappedMethods: Rule = {
  id: 'wrapped-methods',
  summary: 'Move a wrapper that replaces `server.tool` to `registerTool`',
  details:
    'This holds for a wrapper that passes its arguments on, and looks at no more than the name and the handler. Any other is reported.',
  *check(file): Iterable<Report> {
    const { source, trace } = file;
    for (const [name, method] of Object.entries(REGISTER_METHODS)) {
      const wrappers = wrappersOf(file, name);
      const isInWrapper = (node: ts.Node): boolean => wrappers.some((wrapper) => contains(wrapper, node));
      for (const access of wrappers.length > 0 ? source.accesses(name) : []) {
        if (!ts.isPropertyAccessExpression(access) || !trace.sdk(access, `McpServer.${name}`)) continue;
        const calls = trace.uses(access).flatMap((use) => callOf(use) ?? []);
        if (assignedTo(access) || calls.every(isInWrapper))
          yield { at: access, message: `.${name}() is now .${method}()`, fix: [replace(access.name, method)] };
      }
    }
  },
};
