import { ts } from 'ts-morph';
import type { Report, Rule } from '../../src/rule/rule.js';
import { isSdkSpecifier, V1 } from '../../src/sdk/packages.js';
import { declarationsOf, isReference, lookUp } from '../../src/syntax/scope.js';
import { UNDEFINED } from '../../src/trace/index.js';
import { REGISTER_METHODS } from '../registration/servers.js';

/** What v2 lacks, with the v1 module that had it. */
const LACKING: Record<string, string> = {
  WebSocketClientTransport: 'client/websocket.js',
  InMemoryTaskStore: 'experimental/tasks',
  InMemoryTaskMessageQueue: 'experimental/tasks',
};

export const codemodDamage: Rule = {
  id: 'codemod-damage',
  summary: 'Report what the official codemod broke beyond repair',
  details: `It deletes the import of what v2 lacks, renames methods of look-alikes, and imports names that the file already declares. What
the code said before is lost, so these are left to do.`,
  *check({ source, trace }): Iterable<Report> {
    for (const [name, module] of Object.entries(LACKING)) {
      const orphan = source.named(name).find((node) => isReference(node) && declarationsOf(node).length === 0);
      if (orphan)
        yield {
          at: orphan,
          message: `${name} is used and no longer imported`,
          blocks: false,
          advice: `Import it from ${V1}/${module} again, and declare ${V1}.`,
        };
    }
    for (const [name, method] of Object.entries(REGISTER_METHODS)) {
      for (const access of source.accesses(method)) {
        const owners = trace.shallow(access.expression).filter((it) => it !== UNDEFINED);
        const isOwn = owners.length > 0 && owners.every(({ kind }) => kind === 'instance');
        const has = (member: string): boolean => trace.expand(trace.member(owners, member)).length > 0;
        if (isOwn && !has(method) && has(name))
          yield {
            at: access,
            message: `This is not an McpServer, so it has no ${method}()`,
            blocks: false,
            advice: `Call ${name}() as before.`,
          };
      }
    }
    for (const { parent, text } of source.sdkStrings) {
      const bindings =
        isSdkSpecifier(text) && ts.isImportDeclaration(parent) ? parent.importClause?.namedBindings : undefined;
      for (const element of bindings && ts.isNamedImports(bindings) ? bindings.elements : []) {
        const clashes = !text.startsWith(V1) && lookUp(element.name.text, parent, 'value').some(ts.isClassDeclaration);
        if (clashes)
          yield {
            at: element,
            message: 'This import has the name of a class in the file',
            blocks: false,
            advice: "Import it under another name, and use that where the SDK's is meant.",
          };
      }
    }
  },
};
