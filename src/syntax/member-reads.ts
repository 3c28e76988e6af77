import { ts } from 'ts-morph';
import { assignedTo, bindingKey } from './nodes.js';
import { referencesTo } from './scope.js';
import type { Source } from './source.js';

export interface MemberRead {
  /** `owner.name`, or a use of the variable that `const { name } = owner` made. */
  read: ts.Node;
  owner: ts.Node;
}

export function readsOfMember(source: Source, name: string): MemberRead[] {
  const accessed = source.accesses(name).flatMap((read) => (assignedTo(read) ? [] : { read, owner: read.expression }));
  const bound = source.named(name).flatMap((node) => {
    const element = node.parent;
    if (
      !ts.isBindingElement(element) ||
      bindingKey(element) !== name ||
      (element.propertyName ?? element.name) !== node
    )
      return [];
    const owner = ts.isVariableDeclaration(element.parent.parent) ? element.parent.parent.initializer : undefined;
    return owner ? referencesTo(element).map((read) => ({ read, owner })) : [];
  });
  return [...accessed, ...bound];
}
