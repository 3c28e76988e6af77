// server-legacy's OAuth errors and v2's do not match each other, so whatever throws and catches them moves together.
import { ts } from 'ts-morph';
import { type Subproject, sdkSpecifiers } from '../../src/rule/subproject.js';
import { OAUTH_ERROR_CODES } from '../../src/sdk/protocol.js';
import { isOperation, methodName, withOwner } from '../../src/syntax/nodes.js';
import { isReference } from '../../src/syntax/scope.js';
import type { Source } from '../../src/syntax/source.js';
import { findSdk, narrowingsOf, type Tracer } from '../../src/trace/index.js';

export interface OAuthErrorUse {
  node: ts.Node;
  /** The member of `OAuthErrorCode`. Absent for the base class. */
  code?: string;
  form: 'new' | 'instanceof' | 'type' | 'matcher' | 'other';
}

const CLASSES = new Map<string, string | undefined>([
  ['OAuthError', undefined],
  ['CustomOAuthError', undefined],
  ['OAUTH_ERRORS', undefined],
  ...OAUTH_ERROR_CODES.map((code): [string, string] => [code === 'ServerError' ? code : `${code}Error`, code]),
]);
const AUTHORIZATION_SERVER = /\/server\/auth\/(handlers|providers|clients|middleware\/(clientAuth|allowedMethods))/;

export const OAUTH_CLASS = new RegExp(`^(OAuthError|ServerError|(${OAUTH_ERROR_CODES.join('|')})Error)$`);

/** Whether a test or a type says that `error` is of one of the OAuth classes. */
export function isOAuthError(trace: Tracer, error: ts.Node): boolean {
  return (
    narrowingsOf(trace, error).some(({ className }) => OAUTH_CLASS.test(className)) ||
    findSdk(trace.shallow(error), OAUTH_CLASS) !== undefined
  );
}

/** Every use of one of v1's OAuth error classes. */
export function oauthErrorUses(trace: Tracer, source: Source): OAuthErrorUse[] {
  if (!/Error|OAUTH_ERRORS/.test(source.text)) return [];
  return [...CLASSES].flatMap(([name, code]) => {
    const aliases = source.named(name).flatMap(({ parent }) => (ts.isImportSpecifier(parent) ? parent.name.text : []));
    return [...new Set([name, ...aliases])]
      .flatMap((it) => source.named(it))
      .flatMap((identifier): OAuthErrorUse[] => {
        const node = withOwner(identifier);
        if ((node === identifier && !isReference(node)) || !findSdk(trace.shallow(node), `typeof ${name}`)?.v1)
          return [];
        const { parent } = node;
        if (code === undefined && name !== 'OAuthError') return [{ node, form: 'other' }];
        if (ts.isNewExpression(parent) && parent.expression === node && code) return [{ node, code, form: 'new' }];
        if (isOperation(parent, ts.SyntaxKind.InstanceOfKeyword)) return [{ node, code, form: 'instanceof' }];
        if (/^(toBeInstanceOf|toThrow|toThrowError)$/.test(methodName(parent) ?? ''))
          return [{ node, code, form: 'matcher' }];
        return [{ node, code, form: ts.isTypeReferenceNode(parent) ? 'type' : 'other' }];
      });
  });
}

/** Whether the project runs an authorization server, or leans on the error classes in ways that one class cannot serve. */
export function usesLegacyAuth({ siblings, trace }: Subproject): boolean {
  return siblings.some((subproject) => {
    const specifiers = subproject.fact(sdkSpecifiers);
    if (!specifiers.some((it) => /\/auth\b|server-legacy/.test(it))) return false;
    if (specifiers.some((it) => AUTHORIZATION_SERVER.test(it))) return true;
    return subproject.sources.some((source) => {
      const servesAuth = ['mcpAuthRouter', 'createOAuthMetadata', 'OAuthServerProvider'].some(
        (name) => source.named(name).length > 0,
      );
      const keepsLegacyGuard = /requireBearerAuth[^;]*?server-legacy/.test(source.text);
      const reExports = /export\s[^;]*?from\s*['"][^'"]*auth\/errors/.test(source.text);
      return (
        servesAuth || keepsLegacyGuard || reExports || oauthErrorUses(trace, source).some((use) => use.form === 'other')
      );
    });
  });
}

/** The value of a member of `OAuthErrorCode`. */
export function oauthCodeText(member: string): string {
  return member.replace(/\B(?=[A-Z])/g, '_').toLowerCase();
}
