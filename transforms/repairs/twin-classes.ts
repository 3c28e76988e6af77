import { ts } from 'ts-morph';
import { insert } from '../../src/edit/edits.js';
import { importListOf } from '../../src/edit/import-lists.js';
import type { Change, Repair, Rule } from '../../src/rule/rule.js';
import { SCOPE } from '../../src/sdk/packages.js';
import type { Source } from '../../src/syntax/source.js';

const [SERVER, CLIENT] = [`${SCOPE}/server`, `${SCOPE}/client`];
const TWINS = ['InMemoryTransport', 'UriTemplate', 'ReadBuffer', 'Protocol'];

/** Takes a name from `to`, where the file takes it from `from`. */
function reimport(source: Source, name: string, from: string, to: string): Change[] {
  const specifier = source.named(name).find(({ parent }) => ts.isImportSpecifier(parent))?.parent;
  const statement = ts.findAncestor(specifier, ts.isImportDeclaration);
  if (!specifier || !statement || (statement.moduleSpecifier as ts.StringLiteral).text !== from) return [];
  return [
    [
      specifier,
      ({ imports, layout }) => {
        const list = importListOf(statement, source, layout);
        const bindings = list && (imports.moved.get(list) ?? list.bindings);
        if (bindings)
          imports.moved.set(
            list,
            bindings.map((it) => (it.node === specifier ? { ...it, from: to } : it)),
          );
        return insert(0);
      },
    ],
  ];
}

export const twinClasses: Rule = {
  id: 'twin-classes',
  summary: 'Take a class that both packages have from the same one, where its objects meet',
  details: `\`server\` and \`client\` each have their own \`InMemoryTransport\`, \`UriTemplate\` and \`Protocol\`. They work together, but the compiler
    tells them apart.`,
  repair(node, { lines }, { source, subproject }): Repair | undefined {
    if (!lines.some((line) => /separate declarations of a private|is not a class derived from/.test(line)))
      return undefined;
    const { project } = subproject;
    const near = [source, ...project.graph.importsOf(source.path).flatMap((path) => project.source(path) ?? [])];
    const gathered = (from: string, to: string): Change[] =>
      near.flatMap((it) => TWINS.flatMap((name) => reimport(it, name, from, to)));
    return {
      at: node,
      message: 'The two packages each have their own copy of this class',
      ways: [gathered(CLIENT, SERVER), gathered(SERVER, CLIENT)],
    };
  },
};
