import type { ts } from 'ts-morph';
import { replace } from '../../src/edit/edits.js';
import type { FileContext } from '../../src/rule/file-context.js';
import type { Report, Rule } from '../../src/rule/rule.js';
import { helperCall } from '../../src/rule/shared-helpers.js';
import { usesOAuthClient } from '../errors/requests.js';
import { KEEP_AUTHORIZATION } from './helpers.js';
import { constructionsOf, settingsOf } from './transports.js';

const message = 'v2 sends the OAuth token where v1 sent a fixed Authorization header';

function mayHaveBoth({ trace }: FileContext, options: ts.Node): boolean {
  const provider = settingsOf(trace, [options], /^authProvider$/);
  const init = settingsOf(trace, [options], /^requestInit$/);
  const headers = settingsOf(trace, init.values, /^headers$/);
  const fixed = settingsOf(trace, headers.values, /^authorization$/i);
  const mayBeFixed = fixed.values.length > 0 || [init, headers, fixed].some(({ isOpen }) => isOpen);
  return mayBeFixed && (provider.values.length > 0 || provider.isOpen);
}

export const fixedAuthorization: Rule = {
  id: 'fixed-authorization',
  summary: 'Keep a fixed `Authorization` header ahead of the OAuth token',
  details:
    'This is for a transport with an `authProvider` whose `requestInit` has that header, or has headers that are not known.',
  *check(file): Iterable<Report> {
    const { source, trace, subproject } = file;
    for (const made of constructionsOf(trace, source, ['StreamableHTTPClientTransport', 'SSEClientTransport'])) {
      const options = made.arguments?.[1];
      if (options && subproject.sharedFact(usesOAuthClient) && mayHaveBoth(file, options))
        yield { at: options, message, fix: [replace(options, ...helperCall(file, KEEP_AUTHORIZATION, options))] };
    }
  },
};
