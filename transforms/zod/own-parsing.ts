// A project that parses with its schemas gets the same values from zod 4, but errors of another form.
import { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { Subproject } from '../../src/rule/subproject.js';
import { readsOfMember } from '../../src/syntax/member-reads.js';
import { accessedName, accessOn, bindingKey, descendants, isOperation, unwrap } from '../../src/syntax/nodes.js';
import { isTestPath } from '../../src/syntax/source.js';
import { guardsAt, isZod, type Tracer, usesOf } from '../../src/trace/index.js';
import { regionsOf } from '../errors/requests.js';
import type { Verdict } from './grammar/messages.js';

const DEFAULT_MESSAGE =
  /['"`/ ]Required['"`/]|Expected \w+(, received|['"`/])|Invalid (enum value|literal value|discriminator value|email|url|uuid)|must contain (at|exactly)|Number must be|Unrecognized key\(s\)/;

function isSurelyZodError(trace: Tracer, error: ts.Node): boolean {
  const isTested = guardsAt(error).some(
    ({ test, isSure }) =>
      isSure &&
      isOperation(test, ts.SyntaxKind.InstanceOfKeyword) &&
      test.left.getText() === unwrap(error).getText() &&
      trace.values(test.right).some(isZod),
  );
  return isTested || trace.values(error).some((it) => isZod(it) && /(\.error|ZodError<>)$/.test(it.path));
}

/** The first member of an issue that is read, other than the two that stay the same. */
function changedMemberOf(trace: Tracer, issues: ts.Node): string | undefined {
  return usesOf(trace, issues, { depth: 1 })
    .flatMap((use) => {
      const access = accessOn(use);
      return ts.isObjectBindingPattern(use) ? use.elements.map(bindingKey) : access ? [accessedName(access)] : [];
    })
    .map((name) => name ?? 'a computed member')
    .find((name) => name !== 'path' && name !== 'message');
}

function verdictOn(trace: Tracer, name: string, read: ts.Node, owner: ts.Node): Verdict {
  const isSure = isSurelyZodError(trace, owner);
  if (!isSure && regionsOf(trace, owner).length === 0) return {};
  const member = name === 'formErrors' ? undefined : changedMemberOf(trace, read);
  if (member) return { obstacle: `the \`${member}\` of a zod issue` };
  if (name === 'issues') return {};
  return name === 'errors' && isSure && ts.isPropertyAccessExpression(read)
    ? { rewrite: [replace(read.name, 'issues')] }
    : { obstacle: `\`${name}\` of what may be a zod error` };
}

export function verdictsOnErrors({ documents, project, trace }: Subproject): [ts.Node, Verdict][] {
  return documents
    .filter(({ text }) => /[.{,]\s*(errors|issues|formErrors)\b/.test(text))
    .flatMap(({ path }) => project.source(path) ?? [])
    .flatMap((source) =>
      ['issues', 'errors', 'formErrors'].flatMap((name) =>
        readsOfMember(source, name).map(({ read, owner }): [ts.Node, Verdict] => [
          read,
          verdictOn(trace, name, read, owner),
        ]),
      ),
    );
}

/** The texts that tests expect, and that zod 4 rewords. */
export function expectedMessages({ documents, project }: Subproject): ts.Node[] {
  const shipped = documents.filter(({ path }) => !isTestPath(path));
  const isExpected = (node: ts.LiteralLikeNode): boolean => {
    const text = DEFAULT_MESSAGE.exec(node.getText())?.[0];
    const call = ts.findAncestor(node, (it) => ts.isCallExpression(it) && /^(expect|assert)\b/.test(it.getText()));
    return text !== undefined && call !== undefined && !shipped.some((it) => it.text.includes(node.text));
  };
  return documents
    .filter(({ path, text }) => isTestPath(path) && DEFAULT_MESSAGE.test(text))
    .flatMap(({ path }) => project.source(path) ?? [])
    .flatMap(({ tree }) => descendants(tree, ts.isLiteralExpression).filter(isExpected));
}
