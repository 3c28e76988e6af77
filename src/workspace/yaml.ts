import { type Document, isMap, isScalar, parseDocument } from 'yaml';
import type { Entry } from './entries.js';

const read = (text: string): Document => parseDocument(text, { schema: 'failsafe' });

export function readYamlMap(text: string): unknown {
  return read(text).toJS();
}

/** The entries of the map that `keys` lead to, with their places in the text. */
export function yamlEntries(text: string, keys: string[]): Entry[] {
  const map = read(text).getIn(keys, true);
  if (!isMap(map)) return [];
  return map.items.flatMap(({ key, value }) => {
    if (!isScalar(key) || !isScalar(value) || !key.range || !value.range) return [];
    return { key: String(key.value), start: key.range[0], valueStart: value.range[0], end: value.range[1] };
  });
}
