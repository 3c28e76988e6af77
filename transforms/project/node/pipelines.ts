// The versions of Node in a workflow, followed through its matrix, its environment and its inputs.
import { isMap, isPair, isScalar, isSeq, type Node, type Pair, parseDocument, type Scalar, visit } from 'yaml';
import { type Edit, remove, replace, type Span } from '../../../src/edit/edits.js';
import { isOld, type NodePlace, raised } from './versions.js';

const KEY = /^(node[-_]?versions?|node_js)$/i;
/** Spares the parser where each value is plainly new enough. */
const MAY_BE_OLD = /(node[-_]?versions?|node_js):(?![ \t]*['"]?([2-9]\d|lts\/\*))|node:\$\{\{/i;
const REFERENCE = /\b(matrix|env|inputs)\.(?:[\w-]+\.)*([\w-]+)/g;
const IMAGE_TAG = /(?:^|\/)node:(\$\{\{.*?\}\})/;

interface Setting {
  pair: Pair<Scalar<string>, unknown>;
  /** The keys above it, from the top. */
  keys: string[];
  above: readonly unknown[];
}

const spanOf = ({ range }: Node): Span => ({ start: range?.[0] ?? 0, end: range?.[1] ?? 0 });
const jobOf = ({ keys }: Setting): string | undefined => (keys[0] === 'jobs' ? keys[1] : undefined);
const isOldScalar = (node: unknown): node is Scalar<string> => isScalar(node) && isOld(String(node.value));

class Pipeline {
  readonly places: NodePlace[] = [];
  private readonly settings: Setting[] = [];
  private readonly seen = new Set<Setting>();

  constructor(private readonly text: string) {
    visit(parseDocument(text, { schema: 'failsafe' }), {
      Pair: (_, pair, above) => {
        const keys = above.filter(isPair).map(({ key }) => String(key));
        if (isScalar(pair.key)) this.settings.push({ pair: pair as Setting['pair'], keys, above });
      },
    });
    for (const setting of this.settings) {
      const { key, value } = setting.pair;
      const tag = isScalar(value) ? IMAGE_TAG.exec(String(value.value))?.[1] : undefined;
      if (KEY.test(key.value)) this.raise(setting);
      else if (tag) this.follow(setting, value as Scalar, tag);
    }
  }

  private raise(setting: Setting): void {
    if (this.seen.has(setting)) return;
    this.seen.add(setting);
    const { value } = setting.pair;
    if (setting.keys.includes('exclude')) this.dropExclusion(setting);
    else if (isSeq(value)) this.raiseList(setting, value.items);
    else if (isMap(value))
      for (const inner of this.settings.filter(({ above }) => above.at(-1) === value)) {
        if (/^(default|options)$/.test(inner.pair.key.value)) this.raise(inner);
      }
    else if (isOldScalar(value)) this.raiseScalar(value);
    else if (isScalar(value) && String(value.value).includes('${{')) this.follow(setting, value, String(value.value));
  }

  private raiseScalar(scalar: Scalar<string>): void {
    const at = spanOf(scalar);
    const written = this.text.slice(at.start, at.end);
    this.places.push({ at, fix: [replace(at, written.replace(scalar.value, raised(scalar.value)))] });
  }

  private follow(from: Setting, scalar: Scalar, expression: string): void {
    const targets = [...expression.matchAll(REFERENCE)].flatMap(([, context = '', name]) =>
      this.settings.filter(
        (it) => it.pair.key.value === name && it.keys.includes(context) && (jobOf(it) ?? jobOf(from)) === jobOf(from),
      ),
    );
    if (targets.length === 0) this.places.push({ at: spanOf(scalar) });
    for (const target of targets) this.raise(target);
    const [, fallback] =
      /\|\|\s*'([^']+)'/d.exec(this.text.slice(spanOf(scalar).start, spanOf(scalar).end))?.indices ?? [];
    const at = fallback && { start: spanOf(scalar).start + fallback[0], end: spanOf(scalar).start + fallback[1] };
    const version = at ? this.text.slice(at.start, at.end) : '';
    if (at && isOld(version)) this.places.push({ at, fix: [replace(at, raised(version))] });
  }

  private raiseList(setting: Setting, items: unknown[]): void {
    const old = items.filter(isOldScalar);
    const last = old.at(-1);
    if (!last) return;
    const survivor = items.find((it) => !isOldScalar(it));
    if (!survivor) this.raiseScalar(last);
    const dropped = survivor ? old : old.slice(0, -1);
    if (dropped.length > 0)
      this.places.push({ at: spanOf(old[0] as Node), fix: this.without(dropped, items as Node[]) });
    this.moveConditions(setting, isScalar(survivor) ? String(survivor.value) : raised(last.value));
  }

  /** A step that ran for one old version alone, such as an upload of coverage, would never run again. */
  private moveConditions(setting: Setting, version: string): void {
    const job = setting.above.filter(isPair)[1]?.value;
    const { start, end } = spanOf((job ?? setting.pair.value) as Node);
    const pattern = new RegExp(`\\bmatrix\\.${setting.pair.key.value}\\s*==\\s*('[^']*'|[\\d.]+)`, 'dg');
    for (const { 1: literal = '', indices } of this.text.slice(start, end).matchAll(pattern)) {
      const [from = 0, to = 0] = indices?.[1] ?? [];
      const at = { start: start + from, end: start + to };
      const successor = literal.startsWith("'") || !/^\d+$/.test(version) ? `'${version}'` : version;
      if (isOld(literal.replaceAll("'", ''))) this.places.push({ at, fix: [replace(at, successor)] });
    }
  }

  /** Raised, it would leave out a run on Node 20. */
  private dropExclusion({ pair, above }: Setting): void {
    const [owner, list] = above.slice(-3);
    if (!isOldScalar(pair.value) || !isSeq(list) || !isPair(owner)) return;
    const items = list.items as Node[];
    const stale = items.filter((it) => isMap(it) && isOldScalar(it.get(pair.key.value, true)));
    if (stale[0] !== above.at(-1)) return;
    const whole = { start: spanOf(owner.key as Node).start, end: spanOf(list).end };
    const fix = stale.length === items.length ? [this.removeLines(whole)] : this.without(stale, items);
    this.places.push({ at: spanOf(pair.value), fix });
  }

  private without(dropped: Node[], items: Node[]): Edit[] {
    const lastKept = items.findLastIndex((it) => !dropped.includes(it));
    return dropped.map((item) => {
      const index = items.indexOf(item);
      const { start, end } = spanOf(item);
      if (/\n[ \t]*-[ \t]+$/.test(this.text.slice(0, start))) return this.removeLines({ start, end });
      return index < lastKept
        ? remove({ start, end: spanOf(items[index + 1] as Node).start })
        : remove({ start: spanOf(items[index - 1] as Node).end, end });
    });
  }

  private removeLines({ start, end }: Span): Edit {
    const next = this.text.indexOf('\n', this.text.slice(0, end).trimEnd().length);
    return remove({ start: this.text.lastIndexOf('\n', start) + 1, end: next < 0 ? this.text.length : next + 1 });
  }
}

export function inPipeline(text: string): NodePlace[] {
  return MAY_BE_OLD.test(text) ? new Pipeline(text).places : [];
}
