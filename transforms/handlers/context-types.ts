import { ts } from 'ts-morph';
import { type Edit, join, type Part, replace } from '../../src/edit/edits.js';
import { type Row, regroup } from '../../src/edit/regroup.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { typeArgumentsSpan, typeUses } from '../../src/rule/type-uses.js';
import { CONTEXT_MEMBERS } from '../../src/sdk/protocol.js';
import { keyOf } from '../../src/syntax/nodes.js';
import { sourceOf } from '../../src/syntax/source.js';
import { CONTEXT, findSdk } from '../../src/trace/index.js';
import { contextsOf, NAMES_MOVED_MEMBER } from './contexts.js';
import { REQUEST_INFO_TYPE } from './request-info.js';

const message = 'The context has another type in v2';
const keyIn = (type: ts.Node): string => (ts.isLiteralTypeNode(type) ? (keyOf(type.literal) ?? '') : '');

function indexed({ layout }: FileContext, node: ts.IndexedAccessTypeNode): Edit {
  const key = keyIn(node.indexType);
  const { group = '', name = '' } = CONTEXT_MEMBERS.get(key) ?? {};
  const [outer, inner] = [`[${layout.string(group)}]`, `[${layout.string(name)}]`];
  if (key === 'requestInfo') return replace(node, `(${REQUEST_INFO_TYPE} | undefined)`);
  return group === 'http'
    ? replace(node, 'NonNullable<', node.objectType, `${outer}>${inner}`)
    : replace(node, node.objectType, outer + inner);
}

function picked({ layout }: FileContext, node: ts.TypeReferenceNode, owner: ts.TypeNode, union: ts.TypeNode): Edit {
  const keys = (ts.isUnionTypeNode(union) ? union.types : [union]).map(keyIn);
  const list = (names: string[]): string => [...new Set(names)].map((name) => layout.string(name)).join(' | ');
  const inner = keys.flatMap((key) =>
    CONTEXT_MEMBERS.get(key)?.group === 'mcpReq' ? (CONTEXT_MEMBERS.get(key)?.name ?? []) : [],
  );
  const outer = keys.map((key) => CONTEXT_MEMBERS.get(key)?.group ?? key).filter((key) => key !== 'mcpReq');
  const [open, close] =
    ts.isTypeReferenceNode(node.parent) && keyOf(node.parent.typeName) === 'Partial' ? ['Partial<', '>'] : ['', ''];
  const pieces: Part[][] = [
    ...(outer.length > 0 ? [['Pick<', owner, `, ${list(outer)}>`]] : []),
    ...(inner.length > 0
      ? [layout.braces(`mcpReq: ${open}Pick<`, owner, `[${layout.string('mcpReq')}], ${list(inner)}>${close}`)]
      : []),
  ];
  return replace(node, ...join(pieces, ' & '));
}

function regrouped({ layout, source }: FileContext, node: ts.TypeLiteralNode | ts.InterfaceDeclaration): Edit {
  const rows = node.members.map((member): Row => {
    const end = member.end - (/[;,]$/.test(member.getText()) ? 1 : 0);
    const key = keyOf(member.name) ?? '';
    const to = CONTEXT_MEMBERS.get(key);
    if (!to || !member.name) return { node: member, parts: [{ start: member.getStart(), end }] };
    const rest = key === 'requestInfo' ? '?: globalThis.Request' : { start: member.name.end, end };
    return {
      node: member,
      group: to.group,
      parts: [source.text.slice(member.getStart(), member.name.getStart()), to.name, rest],
    };
  });
  const isRequired = (group: string): boolean =>
    group === 'mcpReq' && rows.some((row) => row.group === group && !(row.node as ts.TypeElement).questionToken);
  const around = (group: string): [string, string] => [`${group}${isRequired(group) ? '' : '?'}: `, ''];
  return regroup(layout, { start: node.members.pos - 1, end: node.end }, node.members, rows, {
    around,
    separator: ';',
  });
}

export const contextTypes: Rule = {
  id: 'context-types',
  summary: 'Replace `RequestHandlerExtra` and the types made from it',
  details: `It becomes \`ServerContext\` or \`ClientContext\`, which take no arguments. \`Extra['signal']\`, \`Pick\`, \`Partial\` and types that were
written by hand for a handler's context follow.`,
  trigger: new RegExp(`\\bRequestHandlerExtra\\b|\\bPartial<\\w*(Extra|Context)|${NAMES_MOVED_MEMBER.source}`),
  alsoVisits: (subproject) => [...contextsOf(subproject).types].map(sourceOf),
  *check(file): Iterable<Report> {
    const { source, trace, subproject, layout } = file;
    for (const use of typeUses(file, 'RequestHandlerExtra', CONTEXT)) {
      const span = typeArgumentsSpan(use);
      const written = source.text.slice(span.start, span.end);
      const fix = written ? [replace(span, layout.keptComments(span).trimEnd())] : [];
      const isClients = use.v1 && !/Server/.test(written) && (/Client/.test(written) || file.imports.side === 'client');
      if (isClients) fix.push(replace(use.name, file.imports.type('ClientContext', 'client')));
      if (fix.length > 0) yield { at: use.node, message, fix };
    }
    for (const { parent } of source.named('Partial')) {
      const [owner] = ts.isTypeReferenceNode(parent) ? (parent.typeArguments ?? []) : [];
      if (!owner || /^(Pick|Omit)</.test(owner.getText()) || !findSdk(trace.type(owner), CONTEXT)?.v1) continue;
      const key = layout.string('mcpReq');
      yield {
        at: parent,
        message,
        fix: [replace(owner, 'Omit<', owner, `, ${key}> & `, ...layout.braces('mcpReq: Partial<', owner, `[${key}]>`))],
      };
    }
    const done = new Set<ts.Node>();
    for (const { parent } of [...CONTEXT_MEMBERS.keys()].flatMap((name) => source.named(name))) {
      const user = ts.isUnionTypeNode(parent.parent) ? parent.parent.parent : parent.parent;
      if (done.has(user)) continue;
      done.add(user);
      if (ts.isTypeElement(parent) && (ts.isTypeLiteralNode(user) || ts.isInterfaceDeclaration(user))) {
        if (contextsOf(subproject).isContextType(user)) yield { at: parent, message, fix: [regrouped(file, user)] };
      } else if (ts.isIndexedAccessTypeNode(user) && user.indexType === parent) {
        if (contextsOf(subproject).includes(trace.type(user.objectType)))
          yield { at: user, message, fix: [indexed(file, user)] };
      } else if (ts.isLiteralTypeNode(parent) && ts.isTypeReferenceNode(user) && keyOf(user.typeName) === 'Pick') {
        const [owner, keys] = user.typeArguments ?? [];
        if (owner && keys && contextsOf(subproject).includes(trace.type(owner)))
          yield { at: user, message, fix: [picked(file, user, owner, keys)] };
      }
    }
  },
};
