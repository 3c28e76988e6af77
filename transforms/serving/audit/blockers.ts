// What a server does that needs a session, or a lasting connection to its client.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { accessOn, bindingKey, callOf, isAccess, stringOf } from '../../../src/syntax/nodes.js';
import { isTestPath, type Source, sourceOf } from '../../../src/syntax/source.js';
import { calleeName, isOnlyLogged } from '../../../src/syntax/statements.js';
import { findSdk } from '../../../src/trace/index.js';
import { closure } from '../../../src/workspace/import-graph.js';
import { Refusal } from '../rewrite/refusal.js';
import type { Audit } from './audit.js';
import { SESSION_STATE } from './soundness.js';

/** What a server was served over: one client for good, sessions, or single requests. */
export type Link = 'stdio' | 'sessions' | 'requests';

interface Blocker {
  /** Members, and the SDK's paths that they are blockers on. */
  members: string[];
  on: RegExp;
  /** Methods of the protocol that stand for the same, as the first argument of a handler. */
  methods?: string[];
  /** The links on which it worked, and would not any more. */
  breaks: Link[];
  message: string;
  advice: string;
}

const SERVER = /^(Mcp)?Server\.\w+$/;
const SERVER_OR_CONTEXT = /^((Mcp)?Server|ServerContext\.mcpReq)\.\w+$/;
const ALL: Link[] = ['stdio', 'sessions', 'requests'];
const asking = (what: string): string =>
  `In 2026-07-28, return \`inputRequired(…)\` with ${what}; the client repeats the call with \`inputResponses\`.`;
const LISTEN = "In 2026-07-28, clients ask with `subscriptions/listen`, which the handler's `notify` feeds.";

const BLOCKERS: Blocker[] = [
  {
    members: ['sessionId'],
    on: /^(ServerContext|Server\.transport)\.sessionId$/,
    breaks: ['sessions'],
    message: 'This reads the session id, and there would be none',
    advice: SESSION_STATE,
  },
  {
    members: ['createMessage', 'requestSampling'],
    on: SERVER_OR_CONTEXT,
    methods: ['sampling/createMessage'],
    breaks: ALL,
    message: 'Sampling sends a request to the client, which 2026-07-28 does not allow',
    advice: asking('the sampling request'),
  },
  {
    members: ['elicitInput'],
    on: SERVER_OR_CONTEXT,
    methods: ['elicitation/create'],
    breaks: ALL,
    message: 'Elicitation sends a request to the client, which 2026-07-28 does not allow',
    advice: asking('the question'),
  },
  {
    members: ['listRoots'],
    on: SERVER,
    methods: ['roots/list', 'notifications/roots/list_changed'],
    breaks: ALL,
    message: 'Roots are asked of the client, which 2026-07-28 does not allow',
    advice: asking('a request for the roots'),
  },
  {
    members: ['request', 'send', 'ping'],
    on: /^(Server\.(request|ping)|ServerContext\.mcpReq\.send)$/,
    breaks: ALL,
    message: 'This sends a request to the client, which 2026-07-28 does not allow',
    advice: asking('what the server needs'),
  },
  {
    members: [],
    on: SERVER,
    methods: ['resources/subscribe'],
    breaks: ['stdio', 'sessions'],
    message: 'Subscriptions belong to a session, and 2026-07-28 has no `resources/subscribe`',
    advice: LISTEN,
  },
  {
    members: [
      'sendResourceUpdated',
      'sendResourceListChanged',
      'sendToolListChanged',
      'sendPromptListChanged',
      'notification',
    ],
    on: SERVER,
    breaks: ['sessions'],
    message: 'This notification is sent outside a request, and there would be no stream to carry it',
    advice: `${LISTEN} Within a request, use \`ctx.mcpReq.notify\`.`,
  },
  {
    members: ['sendLoggingMessage'],
    on: SERVER,
    methods: ['logging/setLevel'],
    breaks: ['sessions'],
    message: 'This logs to the client by way of its session',
    advice: 'In 2026-07-28, log within a request with `ctx.mcpReq.log`. Each request names its own level.',
  },
  {
    members: ['getClientCapabilities', 'getClientVersion'],
    on: SERVER,
    breaks: ['sessions'],
    message: 'This reads what the client said in `initialize`, which a new server would not have heard',
    advice:
      'In 2026-07-28, each request says it again, in `ctx.mcpReq.envelope`. Requests of the 2025 protocol do not.',
  },
  {
    members: ['oninitialized'],
    on: SERVER,
    methods: ['initialize', 'notifications/initialized'],
    breaks: ['stdio', 'sessions'],
    message: 'This waits for `initialize`, which 2026-07-28 does not have',
    advice: 'Do the work at start-up, or in the handlers that need it.',
  },
  {
    members: ['onclose'],
    on: SERVER,
    breaks: ['stdio', 'sessions'],
    message: 'This runs when the client leaves, and would run whenever a short-lived server is closed',
    advice: 'Move the work to the shutdown of the process, or drop it with the state that it clears.',
  },
  {
    members: ['closeSSE', 'closeStandaloneSSE'],
    on: /^ServerContext\.http\.\w+$/,
    breaks: ['sessions'],
    message: 'This ends a stream for the client to resume, and streams could not be resumed',
    advice: 'In 2026-07-28, a client repeats a request that broke off. Make the work safe to repeat.',
  },
];

/** The files whose code a server can run. */
export function filesBehind({ project }: Subproject, starts: Iterable<Source>): string[] {
  const paths = [...starts].map(({ path }) => path);
  return [...closure(paths, (path) => project.graph.importsOf(path))].filter((path) => !isTestPath(path));
}

/** The places in `paths` that have `word` as a name or a string. */
export function mentionsOf({ project }: Subproject, paths: string[], word: string): ts.Node[] {
  return paths.flatMap(
    (path) => (project.workspace.read(path)?.text.includes(word) && project.source(path)?.named(word)) || [],
  );
}

export function blockersIn(subproject: Subproject, paths: string[], link: Link): Refusal[] {
  const { trace } = subproject;
  const found = BLOCKERS.filter(({ breaks }) => breaks.includes(link)).flatMap(
    ({ members, on, methods = [], message, advice }) => {
      const reads = members.flatMap((member) =>
        mentionsOf(subproject, paths, member).flatMap((name): ts.Node[] => {
          const { parent } = name;
          if (ts.isBindingElement(parent))
            return bindingKey(parent) === member && findSdk(trace.expand(trace.declaration(parent)), on)
              ? [parent]
              : [];
          return isAccess(parent) && parent.expression !== name && trace.sdk(parent, on) && !isOnlyLogged(parent)
            ? [parent]
            : [];
        }),
      );
      const calls = methods.flatMap((method) =>
        mentionsOf(subproject, paths, method).flatMap((name) => {
          const call =
            stringOf(name) && ts.findAncestor(name, (it) => ts.isCallExpression(it) || ts.isFunctionLike(it));
          const isOurs = call && ts.isCallExpression(call) && trace.sdk(call.expression, SERVER_OR_CONTEXT);
          return isOurs && /^(set\w+Handler|request|send)$/.test(calleeName(call)) ? call.expression : [];
        }),
      );
      return [...reads, ...calls].map((at) => new Refusal(at, message, advice));
    },
  );
  return found.filter(({ at }, index) => found.findIndex((it) => it.at === at) === index);
}

/** The places where a handler changes what its server offers. A new server would not know of it. */
export function lateChanges({ trace }: Subproject, audit: Audit): Refusal[] {
  const calledOn = (value: ts.Node, method: RegExp): ts.CallExpression[] =>
    trace.uses(value).flatMap((use) => {
      const access = accessOn(use);
      const call = access && callOf(access);
      return call && method.test(calleeName(call)) && !isTestPath(sourceOf(call).path) ? call : [];
    });
  const registrations = audit.servers.flatMap((server) => calledOn(server, /^register(Tool|Prompt|Resource)$/));
  const updates = registrations.flatMap((call) => calledOn(call, /^(enable|disable|update|remove)$/));
  const advice =
    "Keep the choice outside the server, and let the factory register by it. In 2026-07-28, announce a change with the handler's `notify`.";
  const keyed = audit.servers
    .flatMap((server) => trace.uses(server))
    .filter(
      ({ parent }) =>
        ts.isCallExpression(parent) &&
        isAccess(parent.expression) &&
        /^(get|set|has|add)$/.test(calleeName(parent)) &&
        audit.isInHandler(parent),
    );
  const lost = keyed.map(
    (at) => new Refusal(at, 'This keeps state by the server, and each request would have another', SESSION_STATE),
  );
  const changes = [...registrations, ...updates]
    .filter((call) => audit.isInHandler(call))
    .map(
      (call) =>
        new Refusal(
          call.expression,
          'This changes what a running server offers, which a new server would not know',
          advice,
        ),
    );
  return [...changes, ...lost];
}
