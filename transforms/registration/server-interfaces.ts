import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { contains, keyOf } from '../../src/syntax/nodes.js';
import { findSdk } from '../../src/trace/index.js';
import { REGISTER_METHODS } from './servers.js';

/** Whether a real server is used through this member of a hand-written type. */
function describesServer({ subproject, trace }: FileContext, member: ts.Node, name: string): boolean {
  return subproject.siblings
    .flatMap(({ sources }) => sources.flatMap((source) => source.accesses(name)))
    .some((access) => {
      const isThrough = trace
        .shallow(access.expression)
        .some((it) => it.kind === 'declared' && contains(it.node, member));
      return isThrough && trace.sdk(access, `McpServer.${name}`);
    });
}

export const serverInterfaces: Rule = {
  id: 'server-interfaces',
  summary: 'Update types that name the removed methods',
  details: `\`Pick<McpServer, 'tool'>\` and hand-written interfaces that a real server is passed through get the new method.
A subclass that overrides a removed method is reported.`,
  trigger: /McpServer|['"](tool|prompt|resource)['"]\]|\b(tool|prompt|resource)\s*\(\s*name\b/,
  *check(file): Iterable<Report> {
    const { trace, source, layout } = file;
    for (const [name, method] of Object.entries(REGISTER_METHODS)) {
      const message = `.${name}() is now .${method}()`;
      for (const node of source.named(name)) {
        const { parent } = node;
        if (ts.isQualifiedName(parent) && parent.right === node) {
          if (findSdk(trace.shallow(parent), `McpServer.${name}`))
            yield { at: node, message, fix: [replace(node, method)] };
        } else if (ts.isLiteralTypeNode(parent)) {
          const user = ts.isUnionTypeNode(parent.parent) ? parent.parent.parent : parent.parent;
          const owner = ts.isIndexedAccessTypeNode(user)
            ? user.objectType
            : ts.isTypeReferenceNode(user)
              ? user.typeArguments?.[0]
              : undefined;
          if (owner && findSdk(trace.member(trace.type(owner), name), `McpServer.${name}`))
            yield { at: node, message, fix: [replace(node, layout.string(method))] };
        } else if ((ts.isMethodSignature(parent) || ts.isPropertySignature(parent)) && parent.name === node) {
          const isCallable =
            ts.isMethodSignature(parent) || (parent.type !== undefined && /=>|Function|\[/.test(parent.type.getText()));
          if (!isCallable || !describesServer(file, parent, name)) continue;
          const siblings = (parent.parent as ts.TypeLiteralNode).members;
          const isFirst =
            siblings.find((it) => keyOf(it.name) === name) === parent &&
            !siblings.some((it) => keyOf(it.name) === method);
          const end = /[;,]$/.exec(parent.getText())?.[0] ?? '';
          const signature = `${method}: ${file.imports.type('McpServer', 'server')}[${layout.string(method)}]${end}`;
          const isDerived = ts.isPropertySignature(parent) && parent.type && ts.isIndexedAccessTypeNode(parent.type);
          yield {
            at: node,
            message,
            fix: [
              isDerived ? replace(node, method) : isFirst ? replace(parent, signature) : layout.removeLines(parent),
            ],
          };
        } else if (
          ts.isMethodDeclaration(parent) &&
          ts.isClassLike(parent.parent) &&
          source
            .methodCalls(name)
            .some((call) => contains(parent, call) && call.expression.getText().startsWith('super'))
        ) {
          const base = parent.parent.heritageClauses?.[0]?.types[0];
          if (!base || !trace.sdk(base.expression, 'typeof McpServer')) continue;
          yield {
            at: node,
            message: `A subclass overrides .${name}(), which v2 no longer has`,
            advice: `Override and call ${method}(), which v1 has too, and run again.`,
            blocks: true,
          };
        } else if (ts.isBindingElement(parent) && findSdk(trace.declaration(parent), `McpServer.${name}`)) {
          yield {
            at: node,
            message: `.${name} is used as a value, and v2 has no such method`,
            advice: `Use ${method}(name, config, handler), which v1 has too, and run again.`,
            blocks: true,
          };
        }
      }
    }
  },
};
