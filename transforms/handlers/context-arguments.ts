import { ts } from 'ts-morph';
import { join, type Part, replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { CONTEXT_MEMBERS } from '../../src/sdk/protocol.js';
import { isInvocation, isRepeatable, isWrapper, keyOf } from '../../src/syntax/nodes.js';
import { declaredMembers, findSdk, UNDEFINED } from '../../src/trace/index.js';
import { contextsOf, structuralTypes } from './contexts.js';
import { requestInfoHelper } from './request-info.js';

/** The members that the place of a context picks from it by their v1 names. */
function wantedAt({ trace }: FileContext, use: ts.Node): string[] {
  const expected = trace.expected(use);
  const call = ts.isSpreadAssignment(use.parent) ? use.parent.parent.parent : use.parent;
  const isFetch =
    isInvocation(call) && trace.shallow(call.expression).some((it) => it.kind === 'external' && it.path === '.fetch');
  if (isFetch || findSdk(expected, 'RequestOptions')) return ['signal'];
  const keys = structuralTypes(expected).flatMap((type) =>
    declaredMembers(type).map((member) => keyOf(member.name) ?? ''),
  );
  return [...new Set(keys)].filter((key) => CONTEXT_MEMBERS.has(key) || key === 'sessionId');
}

function property(file: FileContext, use: ts.Node, key: string, link: string): Part[] {
  const to = CONTEXT_MEMBERS.get(key);
  const read = [use, link + (to ? `${to.group}${to.group === 'http' ? '?' : ''}.${to.name}` : key)];
  return key === 'requestInfo' ? [`${key}: ${requestInfoHelper(file)}(`, ...read, ')'] : [`${key}: `, ...read];
}

export const contextArguments: Rule = {
  id: 'context-arguments',
  summary: 'Pass on what a function takes from `extra`',
  details: `A context fitted types such as \`{ signal: AbortSignal }\`, the options of a request and those of \`fetch\`. Those stay as they are,
and get the members that they name.`,
  alsoVisits: (subproject) => contextsOf(subproject).uses.keys(),
  *check(file): Iterable<Report> {
    const { trace, layout, source, subproject } = file;
    const contexts = contextsOf(subproject);
    for (const use of contexts.uses.get(source) ?? []) {
      const { parent } = use;
      if (!ts.isExpression(use) || isWrapper(use) || !isRepeatable(use) || contexts.isAskedFor(use)) continue;
      const keys = contexts.includes(trace.shallow(use)) ? wantedAt(file, use) : [];
      if (keys.length === 0) continue;
      const mayBeAbsent = trace.shallow(use).includes(UNDEFINED);
      const isSpread = ts.isSpreadAssignment(parent);
      const properties = join(
        keys.map((key) => property(file, use, key, mayBeAbsent && isSpread ? '?.' : '.')),
        ', ',
      );
      const object = [...(mayBeAbsent ? [use, ' && '] : []), ...layout.braces(...properties)];
      const needsParentheses = ts.isArrowFunction(parent) || (mayBeAbsent && ts.isBinaryExpression(parent));
      const prefix = ts.isShorthandPropertyAssignment(parent) ? `${use.getText()}: ` : '';
      const edit = isSpread
        ? replace(parent, ...properties)
        : replace(use, prefix + (needsParentheses ? '(' : ''), ...object, needsParentheses ? ')' : '');
      yield { at: use, message: 'The context no longer fits the type that it is passed as', fix: [edit] };
    }
  },
};
