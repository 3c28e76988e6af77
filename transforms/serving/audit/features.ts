// What a server does that needs a session, or a lasting connection to its client.
import { ts } from 'ts-morph';
import type { Subproject } from '../../../src/rule/subproject.js';
import { bindingKey, callOf, isAccess, propertyOf, propertyValue, stringOf } from '../../../src/syntax/nodes.js';
import { findSdk, nodesOf, type Tracer } from '../../../src/trace/index.js';
import { mentionsOf } from '../find/request-code.js';
import type { Cause } from '../rewrite/refusal.js';

export type FeatureKind = keyof typeof FEATURES;

export interface FeatureUse {
  kind: FeatureKind;
  /** The member that is read, as in `server.elicitInput`. */
  at: ts.Node;
  /** The method of the protocol that it sends or handles, where that is written out. */
  method?: string;
}

interface Feature {
  members: string[];
  methods?: RegExp;
  cause: Cause;
  /** Why 2025 clients need a session for it. */
  message: string;
}

export const FEATURES = {
  question: {
    members: ['elicitInput', 'createMessage', 'requestSampling', 'listRoots'],
    methods: /^(elicitation\/create|sampling\/createMessage|roots\/list)$/,
    cause: 'question',
    message: 'This asks the client, for elicitation, sampling or roots',
  },
  request: {
    members: ['ping', 'createElicitationCompletionNotifier'],
    cause: 'client-request',
    message: 'This sends a request to the client, which 2026-07-28 does not allow',
  },
  log: {
    members: ['sendLoggingMessage'],
    methods: /^notifications\/(message|progress)$/,
    cause: 'logging',
    message: 'This sends a message to the client through its session',
  },
  logLevel: {
    members: [],
    methods: /^logging\/setLevel$/,
    cause: 'logging',
    message: 'Each session sets its log level',
  },
  clientInfo: {
    members: ['getClientCapabilities', 'getClientVersion'],
    cause: 'client-info',
    message: 'This reads what the client said in `initialize`',
  },
  subscription: {
    members: [],
    methods: /^resources\/(un)?subscribe$/,
    cause: 'subscriptions',
    message: 'Each session has its subscriptions',
  },
  change: {
    members: ['sendResourceUpdated', 'sendResourceListChanged', 'sendToolListChanged', 'sendPromptListChanged'],
    methods: /^notifications\/(resources\/updated|\w+\/list_changed)$/,
    cause: 'subscriptions',
    message: "This sends a change notification on the session's stream",
  },
  notification: {
    members: [],
    cause: 'notification',
    message: 'This sends a notification that 2026-07-28 has no stream for',
  },
  initializeHook: {
    members: ['oninitialized'],
    methods: /^(initialize|notifications\/(initialized|roots\/list_changed))$/,
    cause: 'initialize-hook',
    message: 'This waits for a message that 2026-07-28 does not have',
  },
  closeHook: { members: ['onclose'], cause: 'close-hook', message: 'This runs when the client leaves' },
  resuming: {
    members: ['closeSSE', 'closeStandaloneSSE'],
    cause: 'resumable-streams',
    message: 'This ends a stream for the client to resume',
  },
} satisfies Record<string, Feature>;

const OWNER = /^((Mcp)?Server|ServerContext\.(mcpReq|http))\.\w+$/;
/** Other things than a server have members of these names too. */
const COMMON_NAME = /^(createMessage|ping|onclose|request|send|notification|set\w+Handler)$/;
const KINDS = Object.keys(FEATURES) as FeatureKind[];

/** The reads of a member on a server or a context, or on something that cannot be told from one. */
function readsOnServer(subproject: Subproject, paths: string[], member: string): ts.Node[] {
  const { trace } = subproject;
  return mentionsOf(subproject, paths, member).flatMap((name) => {
    const { parent } = name;
    const isBound = ts.isBindingElement(parent) && bindingKey(parent) === member;
    if (!isBound && !(isAccess(parent) && parent.expression !== name)) return [];
    const values = isBound ? trace.expand(trace.declaration(parent)) : trace.values(parent);
    const isUntold = values.every(({ kind }) => kind === 'unknown' || kind === 'declared' || kind === 'primitive');
    const mayBeOurs = !COMMON_NAME.test(member) || /\b(server|mcpReq)\W+\w+$/i.test(parent.getText());
    return findSdk(values, OWNER) || (isUntold && mayBeOurs) ? parent : [];
  });
}

function methodOf(trace: Tracer, member: ts.Node): string | undefined {
  const [first] = callOf(member)?.arguments ?? [];
  const [literal, another] = first ? nodesOf(trace.values(first), ts.isObjectLiteralExpression) : [];
  const property = literal && !another ? propertyOf(literal, 'method') : undefined;
  return stringOf(property ? propertyValue(property) : first);
}

export function featuresIn(subproject: Subproject, paths: string[]): FeatureUse[] {
  const reads = (member: string): ts.Node[] => readsOnServer(subproject, paths, member);
  const byMethod = (member: string, otherwise?: FeatureKind): FeatureUse[] =>
    reads(member).flatMap((at) => {
      const method = methodOf(subproject.trace, at);
      const kind = KINDS.find((it) => (FEATURES[it] as Feature).methods?.test(method ?? '')) ?? otherwise;
      return kind ? { kind, at, method } : [];
    });
  return [
    ...KINDS.flatMap((kind) => FEATURES[kind].members.flatMap(reads).map((at): FeatureUse => ({ kind, at }))),
    ...['request', 'send'].flatMap((member) => byMethod(member, 'request')),
    ...byMethod('notification', 'notification'),
    ...['setRequestHandler', 'setNotificationHandler'].flatMap((member) => byMethod(member)),
  ];
}
