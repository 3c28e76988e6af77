// The calls that are sent to both sides, and what an answer says about the handler behind it.
import { type Call, RECORDING_MARK, type Recording, type Reply } from '../../runtime/messages.js';
import { isObject, type JsonObject, listOr, objectOr } from '../json.js';
import { isEmptyObject, type Schema } from '../schema/flatten.js';
import type { LiteralsFor } from '../schema/refinement-literals.js';
import { GUISE_COUNT, type Style, sampleOf } from '../schema/samples.js';
import { type Tolerance, Variator } from '../schema/variants.js';
import type { LiveServer } from '../session.js';
import type { Surface } from './read-surface.js';

const MOST_PER_SUBJECT = 2000;
const MOST_RESOURCES = 500;

export interface Probe {
  subject: string;
  /** What this call varies. */
  field: string;
  request: Call;
  tolerance?: Tolerance;
}

/** The recording if the call reached its handler, or else why it did not. */
export type Reception = Recording | { rejection: string };

/** A tool or a prompt. */
interface Callable {
  subject: string;
  schema: Schema;
  requestWith(args: unknown): Call;
}

export function receptionOf({ result = {}, error }: Reply = {}): Reception {
  const [first] = listOr(result.content ?? result.contents ?? result.messages ?? objectOr(result.completion).values);
  const text = isObject(first) ? (first.text ?? objectOr(first.content).text) : first;
  if (typeof text === 'string' && text.startsWith(RECORDING_MARK)) return JSON.parse(text.slice(RECORDING_MARK.length));
  return { rejection: String(error?.message ?? text ?? 'nothing is offered') };
}

function promptSchema(prompt: JsonObject): Schema {
  const args = listOr(prompt.arguments).map(objectOr);
  const properties = Object.fromEntries(args.map(({ name }) => [name, { type: 'string' }]));
  return { type: 'object', properties, required: args.filter(({ required }) => required).map(({ name }) => name) };
}

function callablesOf(surface: Surface, other: Surface): Callable[] {
  const tools = [...surface.tools.items].map(([subject, { item }]) => {
    const schema = objectOr(item.inputSchema);
    const fuller = isEmptyObject(schema) && other.tools.items.get(subject)?.item.inputSchema;
    return { subject, schema: objectOr(fuller || schema), name: item.name, method: 'tools/call' };
  });
  const prompts = [...surface.prompts.items].map(([subject, { item }]) => ({
    subject,
    schema: promptSchema(item),
    name: item.name,
    method: 'prompts/get',
  }));
  return [...tools, ...prompts].map(({ subject, schema, name, method }) => ({
    subject,
    schema,
    requestWith: (args) => ({ method, params: { name, arguments: args } }),
  }));
}

/** The first style in which the server accepts a sample, for each callable that has one. */
async function acceptedStyles(server: LiveServer, callables: Callable[]): Promise<Map<Callable, Style & Recording>> {
  const accepted = new Map<Callable, Style & Recording>();
  for (let attempt = 0; attempt < GUISE_COUNT * 2; attempt++) {
    const style = { guise: Math.floor(attempt / 2), isMinimal: attempt % 2 === 1 };
    const left = callables.filter((callable) => !accepted.has(callable));
    if (left.length === 0) break;
    const requests = left.map(({ schema, requestWith }) => requestWith(sampleOf(schema, schema, style)));
    const replies = await server.ask('answering sample calls', requests);
    for (const [index, callable] of left.entries()) {
      const reception = receptionOf(replies[index]);
      if ('received' in reception) accepted.set(callable, { ...style, ...reception });
    }
  }
  return accepted;
}

function callProbes({ subject, schema, requestWith }: Callable, style: Style, literalsFor?: LiteralsFor): Probe[] {
  const valid = sampleOf(schema, schema, style);
  const samples = [valid, sampleOf(schema, schema, { ...style, isMinimal: true })].map((value) => ({
    value,
    field: '',
  }));
  const variants = literalsFor ? new Variator(schema, style, literalsFor).within(schema, valid) : [];
  const stride = Math.ceil(variants.filter((it) => !it.isAimed).length / MOST_PER_SUBJECT);
  const distinct = new Map<string, Probe>();
  for (const { value, ...variant } of [
    ...samples,
    ...variants.filter((it, index) => it.isAimed || index % stride === 0),
  ]) {
    const key = JSON.stringify(value);
    if (isObject(value) && !distinct.has(key)) distinct.set(key, { subject, ...variant, request: requestWith(value) });
  }
  return [...distinct.values()];
}

function completionProbe(subject: string, ref: JsonObject, name: unknown): Probe {
  const request = { method: 'completion/complete', params: { ref, argument: { name, value: 'Sa' } } };
  return { subject, field: `completion of ${name}`, request };
}

function readAndCompleteProbes({ prompts, resources, resourceTemplates }: Surface): Probe[] {
  const read = (subject: string, uri: unknown): Probe => ({
    subject,
    field: 'uri',
    request: { method: 'resources/read', params: { uri } },
  });
  const ofTemplates = [...resourceTemplates.items].flatMap(([subject, { item }]) => {
    const template = String(item.uriTemplate);
    const variables = [...template.matchAll(/[{,][+#./?&]?([\w.-]+)\*?(?=[,}])/g)].map((match) => match[1]);
    const uri = template.replace(/\{([+#./?&]?)([^}]*)\}/g, (_match, operator: string, names: string) =>
      /[?&]/.test(operator)
        ? `${operator}${names.replaceAll(',', '=sample&')}=sample`
        : `${operator.replace('+', '')}sample`,
    );
    const ref = { type: 'ref/resource', uri: template };
    return [read(subject, uri), ...variables.map((name) => completionProbe(subject, ref, name))];
  });
  const ofPrompts = [...prompts.items].flatMap(([subject, { item }]) =>
    listOr(item.arguments).map((it) =>
      completionProbe(subject, { type: 'ref/prompt', name: item.name }, objectOr(it).name),
    ),
  );
  const listed = [...resources.items].slice(0, MOST_RESOURCES).map(([subject, { item }]) => read(subject, item.uri));
  return [...listed, ...ofTemplates, ...ofPrompts];
}

/** Seeded calls around values that `server` accepts. `other` fills in the schemas that v1 does not list. */
export async function planProbes(
  server: LiveServer,
  other: Surface | undefined,
  literalsFor: LiteralsFor,
): Promise<Probe[]> {
  const callables = callablesOf(server.surface, other ?? server.surface);
  const styles = await acceptedStyles(server, callables);
  const calls = callables.flatMap((callable) => {
    const style = styles.get(callable);
    return callProbes(
      callable,
      style ?? { guise: 0, isMinimal: false },
      other && !style?.raw ? literalsFor : undefined,
    );
  });
  return [...calls, ...readAndCompleteProbes(server.surface)];
}
