// Which reads of a name give which value.
import { ts } from 'ts-morph';
import { type Access, bindingKey, isAccess } from '../syntax/nodes.js';
import type { Name } from '../syntax/source.js';
import type { Tracer } from './tracer.js';
import { identityOf } from './values.js';

type Read = Access | ts.BindingElement | ts.ImportSpecifier | ts.ExportSpecifier;

/** The reads of one name. Many searches ask about them, so each is looked at only until its answer is final. */
export class Reads {
  private readonly nodes: Read[] = [];
  /** The rest hold indexes into `nodes`. */
  private readonly open = new Set<number>();
  private readonly byIdentity = new Map<unknown, number[]>();
  /** `export { name as other } from` passes on whatever has the name. */
  private readonly renamings: number[] = [];
  /** Whether one of the reads gives something that cannot be told, and so may give anything. */
  hasUnknown = false;

  constructor(
    private readonly trace: Tracer,
    name: string,
    names: Name[],
  ) {
    for (const node of names) {
      const { parent } = node;
      const isBinding = (ts.isBindingElement(parent) && bindingKey(parent) === name) || ts.isImportSpecifier(parent);
      if (isBinding || (isAccess(parent) && parent.expression !== node)) this.open.add(this.nodes.push(parent) - 1);
      else if (ts.isExportSpecifier(parent) && parent.parent.parent.moduleSpecifier && parent.propertyName === node)
        this.renamings.push(this.nodes.push(parent) - 1);
    }
  }

  get isEmpty(): boolean {
    return this.nodes.length === 0;
  }

  /** The reads that may give a value with one of these identities, in their order. */
  giving(identities: Set<unknown>): Read[] {
    const { trace } = this;
    const found = [...this.renamings];
    for (const index of identities.size > 0 ? this.open : []) {
      const node = this.nodes[index] as Read;
      const values = trace.memo.watch(() =>
        trace.expand(isAccess(node) ? trace.shallow(node) : trace.declaration(node)),
      );
      if (values.isFinal && (values.result.length === 0 || values.result.some(({ kind }) => kind === 'unknown')))
        this.hasUnknown = true;
      if (!values.isFinal) {
        if (values.result.some((value) => identities.has(identityOf(value)))) found.push(index);
      } else if (this.open.delete(index)) {
        for (const identity of values.result.map(identityOf)) {
          const indexes = this.byIdentity.get(identity);
          if (indexes) indexes.push(index);
          else this.byIdentity.set(identity, [index]);
        }
      }
    }
    const indexes = new Set(found.concat(...[...identities].map((identity) => this.byIdentity.get(identity) ?? [])));
    return [...indexes].sort((a, b) => a - b).map((index) => this.nodes[index] as Read);
  }
}
