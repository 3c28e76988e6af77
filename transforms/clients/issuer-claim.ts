import { ts } from 'ts-morph';
import { wrap } from '../../src/edit/edits.js';
import { originsOf } from '../../src/rule/origins.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { sdkSpecifiers } from '../../src/rule/subproject.js';
import {
  accessedName,
  accessOn,
  bindingKey,
  callOf,
  type FunctionNode,
  isAccess,
  isFunction,
  isOperation,
  keyOf,
  methodName,
  parametersOf,
  receiverOf,
} from '../../src/syntax/nodes.js';
import { referencesTo } from '../../src/syntax/scope.js';
import { nodesOf, type Tracer } from '../../src/trace/index.js';

const FLAG = 'authorizationResponseIssParameterSupported';

/** The part of an expression that a URL starts with. */
function startOf(node: ts.Node): ts.Node[] | undefined {
  if (ts.isNewExpression(node) && keyOf(node.expression) === 'URL') return node.arguments?.slice(0, 1);
  if (ts.isTemplateExpression(node) && node.head.text === '') return [node.templateSpans[0]?.expression as ts.Node];
  if (isOperation(node, ts.SyntaxKind.PlusToken)) return [node.left];
  if (isAccess(node) && accessedName(node) === 'href') return [node.expression];
  return methodName(node) === 'toString' ? [receiverOf(node as ts.CallExpression) as ts.Node] : undefined;
}

/** The router adds `iss` only where `authorize` itself sends the browser back to the client with `res.redirect()`. */
function alwaysRedirectsBack(trace: Tracer, authorize: FunctionNode): boolean {
  const response = parametersOf(authorize)[2];
  const uses = response ? referencesTo(response) : [];
  const isBack = (origin: ts.Node): boolean =>
    (ts.isBindingElement(origin) ? bindingKey(origin) : accessedName(origin)) === 'redirectUri';
  return (
    uses.length > 0 &&
    uses.every((use) => {
      const call = callOf(accessOn(use) ?? use);
      const target = call && methodName(call) === 'redirect' ? call.arguments.at(-1) : undefined;
      return target !== undefined && originsOf(trace, target, startOf).every(isBack);
    })
  );
}

export const issuerClaim: Rule = {
  id: 'issuer-claim',
  summary: 'Let an authorization server claim `iss` only where it sends it',
  details: `The router of \`server-legacy\` tells clients that each redirect has \`iss\`, but adds it only to one that \`authorize\` makes itself.
With a consent page or an upstream server, strict clients would refuse to sign in. Such a provider makes no claim, as on v1.`,
  trigger: /\bchallengeForAuthorizationCode\b/,
  *check({ source, trace, subproject, layout }): Iterable<Report> {
    const servesAuth = (): boolean =>
      subproject.siblings.some((it) =>
        it.fact(sdkSpecifiers).some((specifier) => /sdk\/server\/auth\/router/.test(specifier)),
      );
    for (const name of source.named('authorize')) {
      const member = name.parent;
      const owner = member.parent;
      const members: readonly ts.NamedDeclaration[] = ts.isClassLike(owner)
        ? owner.members
        : ts.isObjectLiteralExpression(owner)
          ? owner.properties
          : [];
      const keys = members.map((it) => keyOf(it.name));
      const [first] = members;
      const isProvider = members.some((it) => it === member) && keys.includes('challengeForAuthorizationCode');
      if (!first || !isProvider || keys.includes(FLAG) || !servesAuth()) continue;
      const value = ts.hasOnlyExpressionInitializer(member) ? member.initializer : undefined;
      const functions = isFunction(member) ? [member] : value ? nodesOf(trace.values(value), isFunction) : [];
      if (functions.length > 0 && functions.every((fn) => alwaysRedirectsBack(trace, fn))) continue;
      const flag = ts.isClassLike(owner) ? `${FLAG} = false${layout.semicolon}` : `${FLAG}: false,`;
      const brace = { start: first.pos - 1, end: first.pos };
      yield {
        at: name,
        message:
          'In v2 the auth router tells clients to expect an `iss` parameter in each redirect, and this provider sends none',
        fix: [wrap(brace, '', layout.gapBefore(first) + flag)],
      };
    }
  },
};
