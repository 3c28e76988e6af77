// Generated code that puts elicitation, sampling and roots to a client of 2026-07-28.
import { ADAPTER_TAGS, SERVER } from './routing.js';

export const QUESTIONS = {
  withQuestions: {
    imports: {
      'node:async_hooks': 'AsyncLocalStorage',
      'node:crypto': 'createHash, randomBytes',
      [SERVER]:
        'createRequestStateCodec, fromJsonSchema, inputRequired, isSpecType, ProtocolError, ProtocolErrorCode, SdkError, SdkErrorCode, type CreateMessageRequestParams, type ElicitRequestFormParams, type InputRequest, type JsonSchemaType, type Result, type ServerContext',
    },
    code: `«interface Round {
  ctx: ServerContext;
  /** The call, and the questions that it has asked so far. */
  history: unknown[];
  answers: Record<string, unknown>;
  end(result: Promise<Result>): void;
}

interface RoundState {
  answers: Record<string, unknown>;
  open: string;
}»
§/**
§ * @typedef {object} Round
§ * @property {ServerContext} ctx
§ * @property {unknown[]} history The call, and the questions that it has asked so far.
§ * @property {Record<string, unknown>} answers
§ * @property {(result: Promise<Result>) => void} end
§ */

§/** @type {AsyncLocalStorage<Round>} */
const rounds = new AsyncLocalStorage«<Round>»();
// Earlier answers travel with the client, signed. Replicas must share this key, of 32 bytes or more.
const { MCP_REQUEST_STATE_KEY } = process.env;
§/** @type {ReturnType<typeof createRequestStateCodec<{ answers: Record<string, unknown>, open: string }>>} */
const states = createRequestStateCodec«<RoundState>»({ key: MCP_REQUEST_STATE_KEY ?? randomBytes(32) });

§/** @param {ServerContext} ctx */
async function answersIn(ctx«: ServerContext»)«: Promise<Record<string, unknown>>» {
  const state = ctx.mcpReq.requestState();
  if (typeof state !== 'string') return {};
  const { answers, open } = await states.verify(state, ctx).catch(() => {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid or expired requestState');
  });
  return { ...answers, [open]: ctx.mcpReq.inputResponses?.[open] };
}

§/**
§ * @param {ServerContext} ctx
§ * @param {InputRequest} question
§ */
function canAnswer(ctx«: ServerContext», question«: InputRequest»)«: boolean» {
  const { elicitation, sampling, roots } = capabilitiesOf(ctx) ?? {};
  if (question.method === 'roots/list') return roots !== undefined;
  if (question.method === 'sampling/createMessage') return sampling !== undefined;
  return question.params.mode !== 'url' && elicitation?.form !== undefined;
}

§/**
§ * @param {InputRequest} question
§ * @param {unknown} answer
§ */
async function isValid(question«: InputRequest», answer«: unknown»)«: Promise<boolean>» {
  if (question.method === 'roots/list') return isSpecType.ListRootsResult(answer);
  if (question.method === 'sampling/createMessage') {
    return question.params.tools ? isSpecType.CreateMessageResultWithTools(answer) : isSpecType.CreateMessageResult(answer);
  }
  if (!isSpecType.ElicitResult(answer) || question.params.mode === 'url') return false;
  if (answer.action !== 'accept') return true;
  const schema = fromJsonSchema(‹/** @type {JsonSchemaType} */ (›question.params.requestedSchema« as JsonSchemaType»‹)›);
  return !(await schema['~standard'].validate(answer.content ?? {})).issues;
}

§/**
§ * @param {InputRequest} question
§ * @returns {Promise<unknown>}
§ */
async function ask(question«: InputRequest»)«: Promise<unknown>» {
  const round = rounds.getStore();
  if (!round || !canAnswer(round.ctx, question)) {
    throw new SdkError(SdkErrorCode.CapabilityNotSupported, \`Client does not support \${question.method}.\`);
  }
  // An answer counts only for the very question that it was given to, so a price that has changed is asked again.
  round.history.push(question);
  const key = createHash('sha256').update(JSON.stringify(round.history)).digest('hex');
  const answer = round.answers[key];
  if (answer === undefined) {
    const state = states.mint({ answers: round.answers, open: key });
    round.end(state.then((requestState) => inputRequired({ inputRequests: { [key]: question }, requestState })));
    // This run of the handler stops here for good, so that no \`catch\` takes the wait for a failure.
    return new Promise(() => undefined);
  }
  if (await isValid(question, answer)) return answer;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, \`The answer to \${question.method} does not fit the question.\`);
}

/**
 * Lets handlers await elicitation, sampling and roots from a modern client. An open question ends the call, and the
 * client repeats it with the answer. The handler then runs again from its start: write nothing before the last question.
${ADAPTER_TAGS}
 */
function withQuestions«<S extends McpServer | Server>»(server«: S»)«: S» {
  const protocol = protocolOf(server);
  const asking = {
    request: ask,
§    /** @param {ElicitRequestFormParams} params */
    elicitInput: (params«: ElicitRequestFormParams») => ask({ method: 'elicitation/create', params }),
§    /** @param {CreateMessageRequestParams} params */
    createMessage: (params«: CreateMessageRequestParams») => ask({ method: 'sampling/createMessage', params }),
    listRoots: () => ask({ method: 'roots/list' }),
  };
  for (const method of ['tools/call', 'prompts/get', 'resources/read']) {
    protocol.use(method, async (request, ctx, next) => {
      if (!isModern(protocol)) return next(request, ctx);
      Object.assign(protocol, asking);
      Object.assign(ctx.mcpReq, { send: ask });
      const answers = await answersIn(ctx);
      const history = [method, ...['name', 'uri', 'arguments'].map((key) => request.params?.[key])];
      return new Promise«<Result>»((end, fail) => {
        rounds.run({ ctx, history, answers, end }, next, request, ctx).then(end, fail);
      });
    });
  }
  return server;
}`,
  },
};
