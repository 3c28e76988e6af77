// A method that takes a factory in place of a server may stand for an interface. The others of its kind have to follow.
import { ts } from 'ts-morph';
import { isFunction, keyOf, parametersOf } from '../../../src/syntax/nodes.js';
import { sourceOf } from '../../../src/syntax/source.js';
import { nodesIn } from '../../../src/syntax/statements.js';
import { callsOf, declaredVariable, type Variable } from '../find/variables.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Rewrite } from '../rewrite/rewrite.js';

/** The other methods and signatures that a call of `fn` may mean. */
function siblingsOf(
  { subproject: { trace, documents, project } }: Rewrite,
  fn: ts.FunctionLikeDeclaration,
): ts.SignatureDeclaration[] {
  const name = keyOf(fn.name);
  const calls: ts.Node[] = callsOf(trace, fn);
  const callees = callsOf(trace, fn)
    .flatMap((call) => trace.values(call.expression))
    .flatMap((it) => ((it.kind === 'node' || it.kind === 'declared') && ts.isFunctionLike(it.node) ? it.node : []));
  const interfaces = callees.flatMap(({ parent }) => (ts.isInterfaceDeclaration(parent) && parent.name.text) || []);
  const isSibling = (method: ts.MethodDeclaration): boolean =>
    callsOf(trace, method).some((call) => calls.includes(call)) ||
    (ts.isClassLike(method.parent) &&
      (method.parent.heritageClauses ?? []).flatMap(nodesIn).some((it) => interfaces.includes(keyOf(it) ?? '')));
  const methods =
    name && callees.length > 0 && ts.isMethodDeclaration(fn)
      ? documents
          .filter(({ text }) => text.includes(name))
          .flatMap(({ path }) => project.source(path)?.named(name) ?? [])
          .map(({ parent }) => parent)
          .filter(ts.isMethodDeclaration)
      : [];
  return [...new Set([...callees, ...methods.filter(isSibling)])].filter((it) => it !== fn);
}

/** `converted` are the variables that get their factory anyway. Any other sibling builds the one server that it was given. */
export function passFactoryToSiblings(
  rewrite: Rewrite,
  parameter: ts.ParameterDeclaration,
  isAsync: boolean,
  converted: Set<Variable>,
): void {
  const fn = parameter.parent as ts.FunctionLikeDeclaration;
  for (const sibling of siblingsOf(rewrite, fn)) {
    const own = parametersOf(sibling)[parametersOf(fn).indexOf(parameter)];
    const variable = own && declaredVariable(own);
    if (!own || (variable && converted.has(variable))) continue;
    const body = isFunction(sibling) ? sibling.body : undefined;
    const first = body && ts.isBlock(body) ? body.statements[0] : undefined;
    const mayAwait = (sibling as ts.MethodDeclaration).modifiers?.some(
      ({ kind }) => kind === ts.SyntaxKind.AsyncKeyword,
    );
    const isUsed = !!variable?.references.length;
    const isCalledAlone =
      isFunction(sibling) &&
      callsOf(rewrite.subproject.trace, sibling).some((call) => !callsOf(rewrite.subproject.trace, fn).includes(call));
    if (!variable || isCalledAlone || (isUsed && (!first || (isAsync && !mayAwait))))
      throw new Refusal(own, 'no-factory', 'This may be given the server too, and cannot be changed to take a factory');
    const name = rewrite.name(sibling, 'createServer', 'createMcpServer');
    if (isUsed || !body) rewrite.replace(own.name, name);
    if (own.type) rewrite.replace(own.type, isAsync ? '() => Promise<' : '() => ', own.type, isAsync ? '>' : '');
    const { semicolon } = rewrite.layoutOf(sourceOf(own).tree);
    if (isUsed && first)
      rewrite.add('before', first, {
        code: () => [`const ${variable.name} = ${isAsync ? 'await ' : ''}${name}()${semicolon}`],
      });
  }
}
