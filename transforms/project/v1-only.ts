import { ts } from 'ts-morph';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { adviceOn, UPGRADES } from '../../src/sdk/dependents.js';
import { isSdkSpecifier, isV1Specifier, packageNameOf, V1 } from '../../src/sdk/packages.js';
import { descendants, isInvocation, keyOf, loadedSpecifier } from '../../src/syntax/nodes.js';
import { findSdk, type Value } from '../../src/trace/index.js';
import { isBuiltOnV1 } from '../../src/workspace/dependents.js';
import { specifiersIn } from '../../src/workspace/import-graph.js';
import { TASKS } from '../imports/destinations.js';

/** Objects with behaviour. Plain data, such as a tool's result, fits both versions. */
const LIVE_OBJECT = /^(typeof )?(McpServer|Server|Client|ResourceTemplate|\w+Transport)$/;

function dependenciesOnV1(subproject: Subproject): string[] {
  const { pkg, project } = subproject;
  if (!subproject.fact(sdkSpecifiers).some(isV1Specifier) && !pkg.declarer(V1)) return [];
  return pkg.dependencyNames().filter((name) => {
    if (isSdkSpecifier(name) || project.packageNamed(name) || pkg.range(name)?.startsWith(`npm:${V1}`)) return false;
    return !(name in UPGRADES) && isBuiltOnV1(project.workspace, pkg, name);
  });
}

/** Where an object of the SDK goes into such a package, or comes out of it. */
function crossing({ source, trace }: FileContext, name: string): ts.Node | undefined {
  const isOfPackage = (node: ts.Node): boolean =>
    trace.shallow(node).some((it) => it.kind === 'external' && packageNameOf(it.module) === name);
  const isLive = (values: Value[]): boolean => findSdk(values, LIVE_OBJECT)?.v1 === true;
  const holdsLive = (node: ts.Node): boolean => {
    const values = trace.values(node);
    return (
      isLive(values) ||
      isLive(trace.expand(trace.anyElement(values.filter(({ kind }) => kind === 'node')))) ||
      (ts.isFunctionLike(node) && descendants(node, ts.isIdentifier).some((it) => isLive(trace.shallow(it))))
    );
  };
  const call = descendants(source.tree, isInvocation).find((it) => {
    if (isOfPackage(it.expression)) return it.arguments?.some(holdsLive);
    return trace.sdk(it.expression, /\.connect$/)?.v1 && it.arguments?.some(isOfPackage);
  });
  const subclass = descendants(source.tree, ts.isExpressionWithTypeArguments).find(
    (it) => isOfPackage(it.expression) && holdsServerField(it.parent.parent),
  );
  function holdsServerField(owner: ts.Node): boolean {
    return (
      ts.isClassLike(owner) &&
      owner.members.some((member) => ts.isPropertyDeclaration(member) && isLive(trace.declaration(member)))
    );
  }
  // A package that makes the server itself hands it to a callback, which registers on it.
  const handedOut = descendants(source.tree, ts.isCallExpression).find(
    (it) =>
      isOfPackage(it.expression) &&
      !loadedSpecifier(it) &&
      it.arguments.some((argument) =>
        descendants(argument, ts.isPropertyAccessExpression).some(({ name: member }) =>
          /^(tool|prompt|resource|register(Tool|Prompt|Resource))$/.test(keyOf(member) ?? ''),
        ),
      ),
  );
  return call ?? subclass ?? handedOut;
}

export const v1Only: Rule = {
  id: 'v1-only',
  summary: 'Keep on v1 what cannot leave it',
  details: `Experimental tasks have no counterpart in v2, and a dependency that is built on v1 takes and hands out v1 objects. Such code stays as
it is, with every file that shares SDK objects with it. \`--partial\` migrates those other files anyway.`,
  trigger: /\.experimental\.tasks|['"](@vercel\/mcp-adapter|agents\/mcp)['"]/,
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    for (const access of source.accesses('experimental')) {
      if (trace.sdk(access, /^(McpServer|Server|Client)\.experimental$/)?.v1) yield { at: access, ...TASKS };
    }
    const dependencies = subproject.fact(dependenciesOnV1);
    for (const name of dependencies.length > 0 ? new Set(specifiersIn(source.text).map(packageNameOf)) : []) {
      const at = dependencies.includes(name) ? crossing(file, name) : undefined;
      if (at)
        yield {
          at: isInvocation(at) ? at.expression : at,
          message: `${name} is built on v1, and cannot take objects of v2`,
          advice: adviceOn(name),
          blocks: true,
        };
    }
  },
};
