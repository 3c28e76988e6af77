import { type Call, INITIALIZE, type Reply } from '../../runtime/messages.js';
import { type JsonObject, listOr, objectOr } from '../json.js';

const METHOD_NOT_FOUND = -32601;
const MOST_PAGES = 1000;

/** Each list, by the key under which a result holds it. */
export const LISTS = {
  tools: { method: 'tools/list', noun: 'tool', id: 'name' },
  prompts: { method: 'prompts/list', noun: 'prompt', id: 'name' },
  resources: { method: 'resources/list', noun: 'resource', id: 'uri' },
  resourceTemplates: { method: 'resources/templates/list', noun: 'template', id: 'uriTemplate' },
} as const;

export type ListName = keyof typeof LISTS;

export const LIST_NAMES = Object.keys(LISTS) as ListName[];

export interface Listing {
  /** By subject, such as "tool add", each with the request for the page that it is on. */
  items: Map<string, { item: JsonObject; request: Call }>;
  failure?: { message: string; request: Call };
}

export interface Surface extends Record<ListName, Listing> {
  handshake: Reply;
}

export function isBlank(surface: Surface): boolean {
  return LIST_NAMES.every((name) => surface[name].items.size === 0 && !surface[name].failure);
}

type Ask = (doing: string, calls: Call[]) => Promise<Reply[]>;

async function readList(ask: Ask, name: ListName): Promise<Listing> {
  const { method, noun, id } = LISTS[name];
  const items: Listing['items'] = new Map();
  let request: Call = { method };
  for (let page = 0; page < MOST_PAGES; page++) {
    const [{ result, error } = {}] = await ask(`answering ${method}`, [request]);
    if (error?.code === METHOD_NOT_FOUND && page === 0) return { items };
    if (error) return { items, failure: { message: `error ${error.code}: ${error.message}`, request } };
    if (!Array.isArray(result?.[name])) return { items, failure: { message: `a result with no ${name}`, request } };
    for (const item of listOr(result[name]).map(objectOr)) {
      const subject = `${noun} ${item[id]}`;
      items.set(items.has(subject) ? `${subject} (listed again)` : subject, { item, request });
    }
    if (!result.nextCursor) return { items };
    request = { method, params: { cursor: result.nextCursor } };
  }
  return { items, failure: { message: `more than ${MOST_PAGES} pages`, request } };
}

/** All that a client can learn of a server without calling anything. */
export async function readSurface(ask: Ask): Promise<Surface> {
  const [handshake = {}] = await ask('answering initialize', [INITIALIZE, { method: 'notifications/initialized' }]);
  const lists = {} as Record<ListName, Listing>;
  for (const name of LIST_NAMES) lists[name] = await readList(ask, name);
  return { handshake, ...lists };
}
