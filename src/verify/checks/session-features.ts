// What a server sends to a 2025 client unasked. It takes a session, so it is lost without a word when sessions go.
import { setTimeout as sleep } from 'node:timers/promises';
import { ts } from 'ts-morph';
import type { Call } from '../../runtime/messages.js';
import type { Program } from '../../runtime/program.js';
import { callOf, isAccess, keyOf, methodName, unwrap, withOwner } from '../../syntax/nodes.js';
import type { Findings } from '../result.js';
import { callWith, connect, type OpenRoute, withErrand } from './own-route.js';
import { faultOf, type Trial } from './trials.js';
import { newClient } from './wire.js';

/** A client opens the stream for what is sent apart from a call only after its handshake, so a first try may be early. */
const TRIES = 4;
const PAUSE_MS = 150;

interface Feature {
  name: string;
  message: Call;
  /** The server's method that sends it, apart from any call. */
  sender: string;
  /** Members of a handler's context, which send it as a part of the call. */
  inContext?: string[];
  answer?: object;
}

const FEATURES: Feature[] = [
  {
    name: 'asking a 2025 client for input',
    message: {
      method: 'elicitation/create',
      params: { message: 'Go on?', requestedSchema: { type: 'object', properties: {} } },
    },
    sender: 'elicitInput',
    inContext: ['elicitInput'],
    answer: { action: 'decline' },
  },
  {
    name: "asking a 2025 client's model",
    message: {
      method: 'sampling/createMessage',
      params: { messages: [{ role: 'user', content: { type: 'text', text: 'Hello' } }], maxTokens: 1 },
    },
    sender: 'createMessage',
    inContext: ['requestSampling'],
    answer: { role: 'assistant', model: 'none', content: { type: 'text', text: '' } },
  },
  {
    name: 'asking a 2025 client for its roots',
    message: { method: 'roots/list' },
    sender: 'listRoots',
    answer: { roots: [] },
  },
  {
    name: 'logs to a 2025 client',
    message: { method: 'notifications/message', params: { level: 'emergency', data: 'Sample' } },
    sender: 'sendLoggingMessage',
    inContext: ['log'],
  },
  {
    name: 'resource updates to a 2025 client',
    message: { method: 'notifications/resources/updated', params: { uri: 'sample:///' } },
    sender: 'sendResourceUpdated',
  },
  ...['Tool', 'Prompt', 'Resource'].map((kind) => ({
    name: `updates of the ${kind.toLowerCase()} list to a 2025 client`,
    message: { method: `notifications/${kind.toLowerCase()}s/list_changed` },
    sender: `send${kind}ListChanged`,
  })),
];

/** One way in which a side's source uses a feature, and how that went. */
export interface FeatureUse {
  subject: string;
  feature: string;
  isRelated: boolean;
  fault?: string;
}

/** For each way in which the source sends the feature's message, whether that is as a part of a call. */
function waysOf(program: Program, { message, sender, inContext = [], answer }: Feature): boolean[] {
  const throughContext = (call: { getText(): string }): boolean =>
    /^[^(]*\b(mcpReq|sendRequest|sendNotification)\b|relatedRequestId/.test(call.getText());
  const calls = [
    ...program.methodCalls(sender),
    ...inContext.flatMap((name) => program.methodCalls(name)).filter(throughContext),
    ...['sendRequest', 'sendNotification', 'request', 'notification', 'send', 'notify']
      .flatMap((name) => program.named(name))
      .flatMap((name) => callOf(withOwner(name)) ?? [])
      .filter((call) => call.getText().includes(message.method)),
  ];
  // For a 2025 client, v2 turns a question that a handler returns into a request.
  const returnsQuestion = !!answer && program.named('inputRequired').length > 0;
  return [...new Set([...calls.map(throughContext), ...(returnsQuestion ? [true] : [])])];
}

async function tryFeature(route: OpenRoute, known: Call, feature: Feature): Promise<void> {
  const client = newClient({ elicitation: {}, sampling: {}, roots: {} });
  let hasArrived = false;
  client.fallbackRequestHandler = async () => ({ ...feature.answer });
  client.fallbackNotificationHandler = async ({ method }) => {
    hasArrived ||= method === feature.message.method;
  };
  let fault = 'it never arrives';
  try {
    await connect(client, route);
    for (let attempt = 1; attempt <= TRIES; attempt++) {
      const reception = await callWith(client, known, route);
      if ('rejection' in reception) throw new Error(reception.rejection);
      fault = reception.unsent ?? fault;
      if (feature.answer && reception.unsent === undefined) return;
      if (!hasArrived) await sleep(PAUSE_MS * attempt);
      if (hasArrived) return;
    }
    throw new Error(fault);
  } finally {
    await client.close();
  }
}

/** Whether a handler reads the session id from its context, for more than a log line. */
function readsSessionId(program: Program): boolean {
  const isContext = (parameter: ts.Node): boolean => {
    if (!ts.isParameter(parameter)) return false;
    const { parent: handler, name, type } = parameter;
    const isRegistered = /^(tool|prompt|resource|register[A-Z]\w+|setRequestHandler)$/.test(
      methodName(handler.parent) ?? '',
    );
    const isNamedSo = keyOf(name) === 'extra' || /RequestHandlerExtra|ServerContext/.test(type?.getText() ?? '');
    return isNamedSo || (isRegistered && handler.parameters.indexOf(parameter) > 0);
  };
  const isLog = (node: ts.Node): boolean => ts.isCallExpression(node) && /^(console|log(ger)?)\b/.test(node.getText());
  return program.named('sessionId').some(({ parent }) => {
    if (ts.isBindingElement(parent)) return isContext(parent.parent.parent);
    if (!isAccess(parent) || ts.findAncestor(parent, isLog)) return false;
    const owner = unwrap(parent.expression);
    // A wrapper that takes any arguments finds the context last.
    return ts.isIdentifier(owner) ? program.declarationsOf(owner).some(isContext) : owner.getText().endsWith('.at(-1)');
  });
}

/** What a server keeps by session id, all callers share once there is none. */
export async function sessionIdTrials(route: OpenRoute, known: Call, program: Program): Promise<Trial[]> {
  if (known.method !== 'tools/call' || !readsSessionId(program)) return [];
  const client = newClient();
  const fault = await faultOf(async () => {
    await connect(client, route);
    if (!('knowsSession' in (await callWith(client, known, route))))
      throw new Error('missing, though the source reads it');
  });
  await client.close();
  const name = `the session id${route.isSse ? ' over SSE' : ''}, as the handler receives it`;
  return [{ subject: route.subject, name, request: known, fault }];
}

export function featuresIn(program: Program): string[] {
  return FEATURES.filter((feature) => waysOf(program, feature).length > 0).map(({ name }) => name);
}

/** Has a recorder send each of the `wanted` messages in the ways that this side's source does. */
export async function useFeatures(
  route: OpenRoute,
  known: Call,
  program: Program,
  wanted: string[],
): Promise<FeatureUse[]> {
  const uses: FeatureUse[] = [];
  const subject = route.isSse ? `${route.subject} over SSE` : route.subject;
  for (const feature of FEATURES.filter(({ name }) => wanted.includes(name))) {
    for (const isRelated of waysOf(program, feature)) {
      const work = (): Promise<string | undefined> => faultOf(() => tryFeature(route, known, feature));
      const fault = await withErrand(route, { send: feature.message, isRelated }, work);
      uses.push({ subject, feature: feature.name, isRelated, fault });
    }
  }
  return uses;
}

/** A way that worked must still work. Where the migrated source has given it up, another must work in its place. */
export function compareFeatures(before: FeatureUse[], after: FeatureUse[], findings: Findings): void {
  for (const { subject, feature, isRelated } of before.filter(({ fault }) => !fault)) {
    const uses = after.filter((it) => it.subject === subject && it.feature === feature);
    const use = uses.find((it) => it.isRelated === isRelated) ?? uses[0];
    const fault = use ? use.fault : 'the source no longer sends it to such a client';
    if (fault) findings.differ({ subject, field: feature, before: 'works', after: fault });
  }
}
