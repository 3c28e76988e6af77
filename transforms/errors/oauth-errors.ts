import { ts } from 'ts-morph';
import { type Edit, replace, wrap } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperIn } from '../../src/rule/shared-helpers.js';
import { sdkSpecifiers } from '../../src/rule/subproject.js';
import { isOperation, isRepeatable, methodName, takesAnyExpression, unwrap } from '../../src/syntax/nodes.js';
import { narrowingsOf } from '../../src/trace/index.js';
import { isOAuthError, type OAuthErrorUse, oauthCodeText, oauthErrorUses, usesLegacyAuth } from './auth-family.js';
import { IS_OAUTH_ERROR, OAUTH_CODE_OF } from './helpers.js';
import { mayComeFromRequest, mayRegisterClient, usesOAuthClient } from './requests.js';

const message = 'v2 has one OAuthError, with a code for each failure';

/** v1 made a `ServerError` of a code that it did not know, and one of these classes of a refused registration. */
function mustWiden({ subproject }: FileContext, { node: { parent }, code, form }: OAuthErrorUse): boolean {
  if (form !== 'instanceof' || !subproject.sharedFact(usesOAuthClient)) return false;
  const isWider = code === 'ServerError' || (subproject.sharedFact(mayRegisterClient) && !/Grant/.test(code ?? ''));
  return isWider && mayComeFromRequest(subproject, (parent as ts.BinaryExpression).left);
}

function convert(file: FileContext, use: OAuthErrorUse): Edit[] | undefined {
  const { imports } = file;
  const { node, code, form } = use;
  const { parent } = node;
  if (mustWiden(file, use)) {
    const wanted = code ? `, ${imports.value('OAuthErrorCode')}.${code}` : '';
    return [replace(parent, `${helperIn(file, IS_OAUTH_ERROR)}(`, (parent as ts.BinaryExpression).left, `${wanted})`)];
  }
  const base = form === 'type' ? imports.type('OAuthError') : imports.value('OAuthError');
  if (!code || form === 'type') return [replace(node, base)];
  const member = `${imports.value('OAuthErrorCode')}.${code}`;
  if (ts.isNewExpression(parent)) {
    const [first] = parent.arguments ?? [];
    const gap = file.layout.gapBefore(first);
    return first
      ? [replace(node, base), wrap(first, `${member},${gap}`, '')]
      : [replace(parent, `new ${base}(${member}, ${file.layout.string('')})`)];
  }
  if (form === 'matcher') {
    const matcher = parent as ts.CallExpression;
    const name = (matcher.expression as ts.PropertyAccessExpression).name;
    const fields = file.layout.braces(`name: ${file.layout.string('OAuthError')}, code: ${member}`);
    const isOfValue = methodName(matcher) === 'toBeInstanceOf' || /\.rejects\b/.test(matcher.expression.getText());
    return isOfValue ? [replace(name, 'toMatchObject'), replace(node, ...fields)] : [replace(node, base)];
  }
  if (!isOperation(parent, ts.SyntaxKind.InstanceOfKeyword) || !isRepeatable(parent.left)) return undefined;
  // `code` is typed as any string, and linters forbid comparing one with a member of an enum.
  const text = file.layout.string(oauthCodeText(code));
  const test = [parent.left, ` instanceof ${base} && ${unwrap(parent.left).getText()}.code === ${text}`];
  const isBare = takesAnyExpression(parent) || isOperation(parent.parent, ts.SyntaxKind.AmpersandAmpersandToken);
  return [isBare ? replace(parent, ...test) : replace(parent, '(', ...test, ')')];
}

export const oauthErrors: Rule = {
  id: 'oauth-errors',
  summary: 'Throw and catch the OAuth errors that v2 knows',
  details: `v2's client and \`requireBearerAuth\` know one \`OAuthError\`, and give 500 for any other. A project that runs an authorization server
keeps its middleware and its classes together on \`server-legacy\`; its client code still moves. In a client, a test also
takes what v1 put in the same class: a code that it did not know, and a refused registration.`,
  trigger:
    /\berrorCode\b|\b(OAuth|InvalidGrant|InvalidClient|InvalidToken|UnauthorizedClient|InsufficientScope)Error\b/,
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    if (
      !subproject.siblings.some((it) =>
        it.fact(sdkSpecifiers).some((specifier) => /auth\/errors|server-legacy\/auth/.test(specifier)),
      )
    )
      return;
    const isClient = (): boolean =>
      file.imports.side === 'client' && subproject.fact(sdkSpecifiers).some((it) => /\/client\b/.test(it));
    if (subproject.sharedFact(usesLegacyAuth) && !isClient()) return;
    const uses = oauthErrorUses(trace, source);
    const widened = uses.filter((use) => mustWiden(file, use)).map(({ node }) => node.parent);
    for (const use of uses) {
      const fix = use.form === 'other' ? undefined : convert(file, use);
      if (fix) yield { at: use.node, message, fix };
      else if (use.form === 'instanceof')
        yield { at: use.node, message, advice: 'Put the error in a variable, and run again.', blocks: true };
    }
    for (const read of source.accesses('errorCode')) {
      if (!isOAuthError(trace, read.expression)) continue;
      if (narrowingsOf(trace, read.expression).some(({ test }) => widened.includes(test)))
        yield { at: read, message, fix: [replace(read, `${helperIn(file, OAUTH_CODE_OF)}(`, read.expression, ')')] };
      else if (ts.isPropertyAccessExpression(read)) yield { at: read, message, fix: [replace(read.name, 'code')] };
    }
  },
};
