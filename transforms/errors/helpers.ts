// The functions that let a project tell the errors of v2 apart as it did those of v1.
import { HelperModule, type HelperWriter, type SharedHelper } from '../../src/rule/shared-helpers.js';
import { LOCAL_ERROR_CODES, OAUTH_ERROR_CODES } from '../../src/sdk/protocol.js';
import { oauthCodeText } from './auth-family.js';
import { mayRegisterClient, usesHttpClient, usesOAuthClient } from './requests.js';

const module = new HelperModule('mcp-errors', /Error\b|\bcatch\b|\b(code|errorCode|message)\b/);
const LOCAL = Object.entries(LOCAL_ERROR_CODES);

/** The doc comment and the first line of a type guard. */
function guardHead(name: string, { doc, typed }: HelperWriter, about: string, type: string): string {
  return `${doc(about, '@param {unknown} error', `@returns {error is ${type}}`)}
function ${name}(error${typed(': unknown')})${typed(`: error is ${type}`)} {`;
}

export const IS_MCP_ERROR: SharedHelper = {
  name: 'isMcpError',
  module,
  code(name, writer) {
    const [protocolError, sdkError, codes] = ['ProtocolError', 'SdkError', 'SdkErrorCode'].map((it) =>
      writer.value(it),
    );
    const about = 'An error reply from the peer, a timeout, or a closed connection.';
    return `${guardHead(name, writer, about, `${protocolError} | ${sdkError}`)}
  if (!(error instanceof ${sdkError})) return error instanceof ${protocolError};
  return ${LOCAL.map(([code]) => `error.code === ${codes}.${code}`).join(' || ')};
}`;
  },
};

export const NUMERIC_CODE: SharedHelper = {
  name: 'numericCode',
  module,
  code(name, { doc, typed, value }) {
    const codes = value('SdkErrorCode');
    const result = `Exclude<T, ${codes}> | number`;
    const about = 'The JSON-RPC number for the code of a timeout or a closed connection. Other codes stay as they are.';
    const head = `${doc(about, '@template T', '@param {T} code', `@returns {${result}}`)}
function ${name}${typed('<T>')}(code${typed(': T')})${typed(`: ${result}`)} {`;
    const kept = `Exclude<T, ${codes}>`;
    return `${head}
${LOCAL.map(([code, number]) => `  if (code === ${codes}.${code}) return ${number};`).join('\n')}
  return ${typed(`code as ${kept}`) || `/** @type {${kept}} */ (code)`};
}`;
  },
};

export const AS_PROTOCOL_ERROR: SharedHelper = {
  name: 'asProtocolError',
  module,
  code(name, { doc, typed, value, use }) {
    const [protocolError, sdkError] = [value('ProtocolError'), value('SdkError')];
    const either = `${protocolError} | ${sdkError}`;
    const about = 'Gives a timeout or a closed connection the numeric code that can be sent to a peer.';
    return `${doc(about, `@param {${either}} error`, `@returns {${protocolError}}`)}
function ${name}(error${typed(`: ${either}`)})${typed(`: ${protocolError}`)} {
  return error instanceof ${sdkError} ? new ${protocolError}(${use(NUMERIC_CODE)}(error.code), error.message, error.data) : error;
}`;
  },
};

export const IS_HTTP_ERROR: SharedHelper = {
  name: 'isHttpError',
  module,
  code(name, writer) {
    const [httpError, sdkError, codes] = ['SdkHttpError', 'SdkError', 'SdkErrorCode'].map((it) => writer.value(it));
    const about = 'An HTTP request that failed, or whose answer has an unexpected content type.';
    return `${guardHead(name, writer, about, sdkError as string)}
  if (error instanceof ${httpError}) return true;
  return error instanceof ${sdkError} && error.code === ${codes}.ClientHttpUnexpectedContent;
}`;
  },
};

export const HTTP_STATUS_OF: SharedHelper = {
  name: 'httpStatusOf',
  module,
  code: (name, { doc, typed, value }) =>
    `${doc('The HTTP status of a failed request, or -1 for an unexpected content type.', '@param {unknown} error')}
function ${name}(error${typed(': unknown')})${typed(': number')} {
  return error instanceof ${value('SdkHttpError')} ? error.status : -1;
}`,
};

function oauthClasses({ subproject, value }: HelperWriter): string[] {
  const registers = subproject.sharedFact(mayRegisterClient);
  return [value('OAuthError'), ...(registers ? [value('RegistrationRejectedError', 'client')] : [])];
}

export const OAUTH_CODE_OF: SharedHelper = {
  name: 'oauthCodeOf',
  module,
  code(name, writer) {
    const { doc, typed } = writer;
    const [oauthError, rejection] = oauthClasses(writer);
    const either = [oauthError, rejection].filter(Boolean).join(' | ');
    const codes = OAUTH_ERROR_CODES.map((it) => `    '${oauthCodeText(it)}',\n`);
    const sent = rejection
      ? `error instanceof ${oauthError} ? error.code : /"error"\\s*:\\s*"(\\w+)"/.exec(error.body)?.[1]`
      : 'error.code';
    return `${doc('The OAuth code of a failure. One that is not listed here counts as `server_error`.', `@param {${either}} error`)}
function ${name}(error${typed(`: ${either}`)})${typed(': string')} {
  const known = [\n${codes.join('')}  ];
  const sent = ${sent};
  return known.find((code) => code === sent) ?? 'server_error';
}`;
  },
};

export const IS_OAUTH_ERROR: SharedHelper = {
  name: 'isOAuthError',
  module,
  code(name, writer) {
    const { doc, typed, use } = writer;
    const classes = oauthClasses(writer);
    const type = classes.join(' | ');
    const about = 'A refusal by the authorization server, with this code if one is given.';
    return `${doc(about, '@param {unknown} error', '@param {string} [code]', `@returns {error is ${type}}`)}
function ${name}(error${typed(': unknown')}, code${typed('?: string')})${typed(`: error is ${type}`)} {
  if (!(${classes.map((it) => `error instanceof ${it}`).join(' || ')})) return false;
  return code === undefined || ${use(OAUTH_CODE_OF)}(error) === code;
}`;
  },
};

function httpView({ subproject, use, value }: HelperWriter): string {
  // Up to 1.23 a failed POST was a plain Error, with the status in its text.
  const plain = subproject.isV1Before('1.24.0')
    ? `  if (error instanceof ${value('SdkHttpError')} && error.message.startsWith('Error POSTing')) {
    return view('Error', { code: undefined, message: error.message.replace(':', \` (HTTP \${error.status}):\`) });
  }\n`
    : '';
  return `${plain}  if (${use(IS_HTTP_ERROR)}(error)) {
    const message = \`Streamable HTTP error: \${error.message}\`;
    return view('StreamableHTTPError', { name: 'Error', code: ${use(HTTP_STATUS_OF)}(error), message });
  }\n`;
}

function oauthView({ use }: HelperWriter): string {
  return `  if (${use(IS_OAUTH_ERROR)}(error)) {
    const errorCode = ${use(OAUTH_CODE_OF)}(error);
    const words = errorCode.replace('_error', '').split('_');
    const name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
    return view(\`\${name}Error\`, { code: undefined, errorCode, message: error.message });
  }\n`;
}

export const AS_V1_ERROR: SharedHelper = {
  name: 'asV1Error',
  module,
  code(name, writer) {
    const { doc, typed, use, subproject } = writer;
    const about = `An error of the MCP SDK with the name, message and code that v1 gave it. Any other value stays as it is.
Code that tests the class, \`code\` or \`status\` of an error does not need this.`;
    const tags = typed(' ') ? '' : '  /** @type {(name: string, fields: object) => T} */\n';
    const others = [
      subproject.sharedFact(usesHttpClient) ? httpView(writer) : '',
      subproject.sharedFact(usesOAuthClient) ? oauthView(writer) : '',
    ];
    return `${doc(about, '@template T', '@param {T} error', '@returns {T}')}
function ${name}${typed('<T>')}(error${typed(': T')})${typed(': T')} {
${tags}  const view = (name${typed(': string')}, fields${typed(': object')})${typed(': T')} =>
    Object.assign(new Error(), error, { name, constructor: { name } }, fields);
  if (${use(IS_MCP_ERROR)}(error)) {
    const code = ${use(NUMERIC_CODE)}(error.code);
    return view('McpError', { code, message: \`MCP error \${code}: \${error.message}\` });
  }
${others.join('')}  return error;
}`;
  },
};

export const HAS_V1_FIELD: SharedHelper = {
  name: 'hasV1Field',
  module,
  code(name, { doc, typed, use }) {
    const tags = ['@template {string} K', '@param {object} error', '@param {K} key'];
    return `${doc('Whether the error had this field in v1 of the MCP SDK.', ...tags, '@returns {error is Record<K, unknown>}')}
function ${name}${typed('<K extends string>')}(error${typed(': object')}, key${typed(': K')})${typed(': error is Record<K, unknown>')} {
  return key in ${use(AS_V1_ERROR)}(error);
}`;
  },
};

export const IS_INVALID_RESULT: SharedHelper = {
  name: 'isInvalidResult',
  module,
  code(name, writer) {
    const sdkError = writer.value('SdkError');
    return `${guardHead(name, writer, 'An answer of the peer that does not fit its schema.', sdkError)}
  return error instanceof ${sdkError} && error.code === ${writer.value('SdkErrorCode')}.InvalidResult;
}`;
  },
};
