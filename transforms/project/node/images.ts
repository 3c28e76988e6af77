// The images of Node that a Dockerfile, a compose file or a pipeline names.
import { replace } from '../../../src/edit/edits.js';
import { isOld, type NodePlace, OLDEST, raised } from './versions.js';

const IMAGE =
  /(?:^\uFEFF?\s*FROM\s+(?:--\S+\s+)*|--from=|^\s*ARG\s+\w+=|^[ \t-]*(?:image|container):[ \t]*)["']?(?:(cimg\/)|[\w.:${}/-]*\b(?:library|lambda|bitnami|docker\.io|arm64v8|amd64|\})\/)?node(?:js)?:([^\s"'@]+)(@sha256:\w+)?/dgim;
const VARIABLE = /^\$\{?(\w+)(?::-([^}]*))?/d;
/** Node 20 was never built on these. */
const OLD_SYSTEMS: [RegExp, string][] = [
  [/\b(stretch|jessie|wheezy)\b/, 'bookworm'],
  [/alpine3\.(\d|1[0-6])\b/, 'alpine'],
];
/** Where the major is part of a name: distroless images, and NodeSource's scripts and packages. */
const IN_NAME =
  /(?:distroless\/nodejs|nodesource\.com\/(?:setup|node)_|\bNODE_MAJOR=)(\d+)(?:[\w.:-]*(@sha256:\w+))?/dg;

function placeOf(version: string, start: number, isExact = false): NodePlace[] {
  const at = { start, end: start + version.length };
  return isOld(version) ? [{ at, fix: [replace(at, raised(version, isExact))] }] : [];
}

/** A tag, or the value of a variable that starts one. */
function inTag(tag: string, start: number, isExact: boolean): NodePlace[] {
  const version = /^v?[\d.]+|^[a-z]+/.exec(tag)?.[0] ?? '';
  return placeOf(version, start, isExact);
}

function inVariable(text: string, tag: string, start: number, isExact: boolean): NodePlace[] {
  const use = VARIABLE.exec(tag);
  if (!use) return [];
  const defaults = [...text.matchAll(new RegExp(`^\\uFEFF?\\s*ARG\\s+${use[1]}=["']?([^\\s"']+)`, 'dgim'))];
  const values = [
    ...defaults.map((it) => [it[1] as string, it.indices?.[1]?.[0] as number] as const),
    ...(use[2] ? [[use[2], start + (use.indices?.[2]?.[0] as number)] as const] : []),
  ];
  const isDefinedInYaml = new RegExp(`^\\s*${use[1]}:`, 'm').test(text);
  if (values.length === 0) return isDefinedInYaml ? [] : [{ at: { start, end: start + tag.length } }];
  return values.flatMap(([value, offset]) => inTag(value, offset, isExact));
}

/** The digest would win over the tag, and keep the old image. */
function withoutDigest(places: NodePlace[], digest: [number, number] | undefined): NodePlace[] {
  if (!digest || !places.some(({ fix }) => fix)) return places;
  const at = { start: digest[0], end: digest[1] };
  return [...places, { at, fix: [replace(at)], losesDigest: true }];
}

export function inImages(text: string): NodePlace[] {
  const tagged = [...text.matchAll(IMAGE)].flatMap(({ 1: circleCi, 2: tag = '', indices }) => {
    const start = indices?.[2]?.[0] as number;
    const isExact = circleCi !== undefined;
    const places = tag.startsWith('$') ? inVariable(text, tag, start, isExact) : inTag(tag, start, isExact);
    for (const [pattern, successor] of places.some(({ fix }) => fix) ? OLD_SYSTEMS : []) {
      const system = pattern.exec(tag);
      const at = system && { start: start + system.index, end: start + system.index + system[0].length };
      if (at) places.push({ at, fix: [replace(at, successor)] });
    }
    return withoutDigest(places, indices?.[3]);
  });
  const named = [...text.matchAll(IN_NAME)].flatMap(({ 1: major = '', indices }) =>
    Number(major) < OLDEST ? withoutDigest(placeOf(major, indices?.[1]?.[0] as number), indices?.[2]) : [],
  );
  return [...tagged, ...named];
}
