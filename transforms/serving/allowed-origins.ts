import { ts } from 'ts-morph';
import { insert, type Part } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { callOf, propertyOf, propertyValue, unwrap } from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { isTestPath, type Source } from '../../src/syntax/source.js';
import { nodesOf } from '../../src/trace/index.js';
import { corsOrigins } from './find/cors.js';

const NAME = 'createMcpExpressApp';
/** The values of `host` for which v2 checks the origin, and the host names that it then lets in. */
const LOCAL_HOSTS = ['127.0.0.1', 'localhost', '::1'];
const LOCAL_ORIGINS = ['localhost', '127.0.0.1', '[::1]'];
const GUARD = "v2's Express app answers 403 to web pages that are not on localhost";

/** The files whose CORS set-up can apply to this app: its own, and those that the app is passed to. */
function filesAround({ trace, source, subproject }: FileContext, call: ts.CallExpression): Source[] {
  const { project } = subproject;
  const reached = trace.uses(call).map((use) => use.getSourceFile().fileName);
  const middleware = project.graph
    .importsOf(source.path)
    .filter((path) => !project.workspace.read(path)?.text.includes('express('));
  return [...new Set([source.path, ...reached, ...middleware])]
    .filter(
      (path) =>
        path === source.path ||
        (!isTestPath(path) && /cors|allow-origin/i.test(project.workspace.read(path)?.text ?? '')),
    )
    .flatMap((path) => project.source(path) ?? []);
}

function* checkApp(file: FileContext, call: ts.CallExpression, isV1: boolean): Iterable<Report> {
  const { trace, layout } = file;
  const [argument] = call.arguments;
  const [options] = argument ? nodesOf(trace.values(argument), ts.isObjectLiteralExpression) : [];
  if (options && propertyOf(options, 'allowedOrigins')) return;
  const host = options && propertyOf(options, 'host');
  const hosts = host ? trace.values(propertyValue(host)) : [];
  const written = nodesOf(hosts, ts.isStringLiteralLike).map(({ text }) => text);
  const isKnown =
    written.length === hosts.length &&
    (!argument || (options === unwrap(argument) && !options.properties.some(ts.isSpreadAssignment)));
  if (isKnown && host && written.length > 0 && !written.some((it) => LOCAL_HOSTS.includes(it))) return;

  const { named, isOpen } = corsOrigins(trace, filesAround(file, call));
  const foreign = [...new Set(named.map((origin) => new URL(origin).hostname))].filter(
    (it) => it && !LOCAL_ORIGINS.includes(it),
  );
  const isLiteral = !argument || options === unwrap(argument);
  // Where the host is not local there is no check, and a list would start one that shuts out the origins we cannot see.
  const canCarry =
    foreign.length > 0 && isLiteral && !(isOpen && !isKnown) && !options?.properties.some(ts.isSpreadAssignment);
  if (canCarry) {
    const defaults = file.imports.value('localhostAllowedOrigins', 'server');
    const property: Part[] = [
      'allowedOrigins: [',
      `...${defaults}(), ${foreign.map((it) => layout.string(it)).join(', ')}]`,
    ];
    const fix = options
      ? layout.appendProperties(options, property)
      : insert(call.arguments.pos, ...layout.braces(...property));
    yield { at: call, message: `${GUARD}, so it is told of those that CORS lets in`, fix: [fix] };
  }
  if (isV1 && (isOpen || (!canCarry && (foreign.length > 0 || named.length === 0)))) {
    const advice =
      'If web pages on other hosts call this server, list those host names in `allowedOrigins`. Other clients are not affected.';
    yield { at: call, message: GUARD, advice, notice: true };
  }
}

export const allowedOrigins: Rule = {
  id: 'allowed-origins',
  summary: "Tell v2's Express app of the origins that CORS lets in",
  details: `On a local host, v2's \`createMcpExpressApp\` answers 403 to any request whose \`Origin\` is not localhost, before the app's own CORS
set-up sees it. The origins that \`cors()\` or an \`Access-Control-Allow-Origin\` header names go into \`allowedOrigins\`, as host names and beside
the local ones. Where the project names none, or lets in all, the guard stays and a notice says so.`,
  *check(file): Iterable<Report> {
    if (file.isTest) return;
    const callees = file.source.named(NAME).flatMap((name): ts.Node[] => {
      const { parent } = name;
      if (ts.isImportSpecifier(parent) || ts.isBindingElement(parent)) return referencesTo(parent);
      return ts.isPropertyAccessExpression(parent) ? [parent] : [];
    });
    for (const callee of new Set(callees)) {
      const call = callOf(callee);
      const value = call && file.trace.sdk(callee, `typeof ${NAME}`);
      if (value) yield* checkApp(file, call, value.v1);
    }
  },
};
