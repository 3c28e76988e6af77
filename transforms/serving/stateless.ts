import type { Rule } from '../../src/rule/rule.js';
import { connectionsOf, REPLACEABLE_TRANSPORT, transportsOf } from './find/connections.js';
import { isBehindHandler } from './find/sharing.js';
import { byServer } from './find/supply-chain.js';
import { Conversions } from './rewrite/conversions.js';
import { blockersOf, type Findings, goStateless } from './sessions/go-stateless.js';

const STALE_COMMENT = /session|transport|connect|clos(e|ing)|clean|initiali[sz]|stateless|stateful/i;
const BY_HAND = 'Build the server in a function, and pass that to `createMcpHandler` or `serveStdio`.';

export const stateless: Rule = {
  id: 'stateless',
  summary: 'Serve the 2026-07-28 protocol, with `createMcpHandler` or `serveStdio`',
  details: `Runs only with \`--stateless\`. A transport speaks the 2025 protocol alone, so it gives way to a handler that builds a server for each
request, and the code that kept sessions goes. A server that needs its sessions stays as it is, and each reason is reported.
[Stateless serving](stateless.md) lists what is converted and what is refused.`,
  mayConvert: (text, options) => options.stateless === true && REPLACEABLE_TRANSPORT.test(text),
  convert(context) {
    const conversions = new Conversions(context, STALE_COMMENT);
    const { subproject } = conversions;
    const connections = subproject.fact(connectionsOf);
    for (const group of byServer(
      subproject,
      connections.filter(({ creation }) => !isBehindHandler(subproject, creation)),
    )) {
      const wanted = group.filter(({ kind }) => kind !== 'sse');
      if (!wanted[0]) continue;
      const findings: Findings = { audits: [], refusals: [] };
      const refusals = conversions.tryTo(wanted[0].call, (rewrite) => goStateless(rewrite, group, findings));
      for (const { call, kind } of refusals.length === 0 ? wanted : []) {
        const message = `The transport gives way to \`${kind === 'stdio' ? 'serveStdio' : 'createMcpHandler'}\`, which also speaks 2026-07-28`;
        conversions.report({ at: call, message, fix: [] });
      }
      const others =
        refusals.length > 0 && !findings.isComplete
          ? [...findings.refusals, ...blockersOf(conversions.done, group, findings)]
          : [];
      for (const { at, message, advice = BY_HAND } of [...refusals, ...others])
        conversions.report({ at, message: `Not made stateless. ${message}`, advice });
    }
    for (const { creation, kind } of subproject.fact(transportsOf)) {
      if (kind === 'sse' || connections.some((it) => it.creation === creation) || isBehindHandler(subproject, creation))
        continue;
      conversions.report({
        at: creation,
        message: 'Not made stateless. No server can be seen to connect to this transport',
        advice: BY_HAND,
      });
    }
    return conversions.result;
  },
};
