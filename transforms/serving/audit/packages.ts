// What a call does whose code is not the project's.
import type { Value } from '../../../src/trace/index.js';

const PURE_GLOBAL =
  /^\.((Object|Reflect|JSON|Array|String|Number|BigInt|Boolean|Symbol|RegExp|URL|URLSearchParams|Headers|Map|Set|WeakMap|WeakSet|Buffer|Uint8Array|Text(En|De)coder|Intl|\w*Error)\b|Math\.(?!random)|Promise\.(all|resolve|reject)|structuredClone|parse(Int|Float)|is(NaN|Finite)|[ab]to[ab]|(en|de)codeURI|process\.(cwd|env))/;
const PURE_MODULE =
  /^(node:)?(path|url|os|util|module|querystring|buffer)$|^(zod-to-json-schema|valibot|arktype|yaml|js-yaml|json5|semver|jose|jsonwebtoken)$/;
const READS_FILES = /\.(readFile|exists|readdir|l?stat|realpath|access)(Sync)?($|\()/;
const VARYING_GLOBAL = /^\.(Date|performance|crypto|Math\.random|process\.(hrtime|uptime))\b/;
const LOGGER =
  /^(pino(-http)?|winston|bunyan|debug|loglevel|consola|log4js|npmlog|signale|tslog|roarr|prom-client|@logtape\/logtape|@opentelemetry\/api|@sentry\/\w+)$/;
/** Their clients hold a key and an address, and neither a connection nor data. */
const API_CLIENT =
  /^(axios|got|ky|ofetch|openapi-fetch|graphql-request|octokit|openai|stripe|googleapis|@(octokit|googleapis)\/.+|@anthropic-ai\/sdk|@(notionhq\/client|slack\/web-api|linear\/sdk))$/;

export function isPure(value: Value): boolean {
  if (value.kind !== 'external') return false;
  if (value.module === 'global') return PURE_GLOBAL.test(value.path);
  if (API_CLIENT.test(value.module))
    return /^(\.([A-Z]\w*|create|extend))?$/.test(value.path) && !isRequestFunction(value);
  return PURE_MODULE.test(value.module) || (isFileSystem(value.module) && READS_FILES.test(value.path));
}

function isRequestFunction({ module, path }: { module: string; path: string }): boolean {
  return path === '' && /^(axios|got|ky|ofetch)$/.test(module);
}

function isFileSystem(module: string): boolean {
  return /^(node:)?fs(\/promises)?$|^fs-extra$/.test(module);
}

/** The clock and chance: they change nothing, but give another value each time. */
export function varies(value: Value): boolean {
  if (value.kind !== 'external') return false;
  return value.module === 'global'
    ? VARYING_GLOBAL.test(value.path)
    : /^((node:)?crypto|uuid|nanoid)$/.test(value.module);
}

export function limitsRate(value: Value): boolean {
  return (
    value.kind === 'external' && /^(express-(rate-limit|slow-down)|hono-rate-limiter|koa-ratelimit)$/.test(value.module)
  );
}

/** Whether calling it writes to the console, a log file or a metric. */
export function writesLog(value: Value): boolean {
  if (value.kind !== 'external') return false;
  const { module, path } = value;
  if (module === 'global') return /^\.(console\b|process\.std(err|out)\.write)/.test(path);
  if (/^(node:)?process$/.test(module)) return /^\.std(err|out)\.write/.test(path);
  if (isFileSystem(module)) return /\.appendFile|\.createWriteStream\(\)\.write/.test(path);
  return LOGGER.test(module) || /(\.log|\.Logger(\(\))?)\.(trace|debug|verbose|log|info|warn|error)$/.test(path);
}

const NEVER_CHANGE = [String, Number, Boolean, RegExp, Object].flatMap(({ prototype }) =>
  Object.getOwnPropertyNames(prototype),
);
/** Methods of the built-in values that only read, or only call what they are given. */
export const READING_METHODS = new Set([
  ...NEVER_CHANGE,
  ...'bind entries every filter find findIndex findLast flat flatMap forEach from get getTime has join keys map reduce some sort then toISOString toReversed toSorted values'.split(
    ' ',
  ),
]);
for (const name of ['search', 'link', 'sub', 'exec', 'compile', 'constructor']) READING_METHODS.delete(name);
