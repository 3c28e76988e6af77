// Raises one version of Node, or one range of them, in the style that it is written in.
import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import type { Edit, Span } from '../../../src/edit/edits.js';

export const OLDEST = 20;
/** For the tools that take nothing but a full version. */
const RELEASE = '20.20.0';
const OLD_NAME = /\b(argon|boron|carbon|dubnium|erbium|fermium|gallium|hydrogen)\b/i;
const LOWER_BOUND = /^(?:>=?|[\^~=])?\s*v?\d+(?:\.[\dxX*]+){0,2}/;

/** A version that is too old, with its fix, or one that cannot be read. */
export interface NodePlace {
  at: Span;
  fix?: Edit[];
  /** Whether an image was pinned to a digest, which went with its tag. */
  losesDigest?: boolean;
}

/** What a version manager would pick for it. A range counts by the oldest release that it allows. */
export function isOld(version: string): boolean {
  if (OLD_NAME.test(version)) return true;
  return /\d/.test(version) && validRange(version) !== null && (minVersion(version)?.major ?? OLDEST) < OLDEST;
}

function raisedAlternative(range: string): string {
  const bound = LOWER_BOUND.exec(range)?.[0];
  if (!bound) return intersects(range, `>=${OLDEST}`) ? `>=${OLDEST} ${range}` : `>=${OLDEST}`;
  const lower = bound
    .replace(/^>(?!=)/, '>=')
    .replace(/\d+/, String(OLDEST))
    .replace(/\.\d+/g, '.0');
  const raised = lower + range.slice(bound.length);
  if (minVersion(raised)) return raised;
  return lower.startsWith('>') ? lower : `>=${lower}`;
}

export function raisedRange(range: string): string {
  const alternatives = range.split('||').map((it) => it.trim());
  const newer = alternatives.filter((it) => intersects(it, `>=${OLDEST}`));
  const kept = (newer.length > 0 ? newer : alternatives.slice(-1)).map((it) =>
    isOld(it) ? raisedAlternative(it) : it,
  );
  return [...new Set(kept)].join(/ \|\|/.test(range) ? ' || ' : '||');
}

/** With `isExact`, a full version stays a full one. Otherwise it stands for the newest of its major. */
export function raised(version: string, isExact = false): string {
  if (OLD_NAME.test(version)) return version.replace(OLD_NAME, 'iron');
  const [, prefix = '', minor, patch] = /^(v?)\d+(\.\d+)(\.[\dx]+)?$/.exec(version) ?? [];
  if (!minor) return raisedRange(version);
  return prefix + (isExact ? RELEASE.split('.', patch ? 3 : 2).join('.') : OLDEST);
}
