import { type InitializeParams, Range, type WorkspaceEdit } from 'vscode-languageserver/node';
import type { FileChange } from '../plan/plan.js';
import { lineEdits } from '../report/line-edits.js';
import type { OpenFiles } from './open-files.js';
import type { Project } from './project.js';

export type Client = Pick<InitializeParams, 'capabilities' | 'clientInfo'>;
type Change = Omit<FileChange, 'kind' | 'needs'>;

/** Why the editor cannot make these changes, if it cannot. */
export function unsupported({ capabilities }: Client, changes: Change[]): string | undefined {
  const declared = capabilities.workspace?.workspaceEdit?.resourceOperations ?? [];
  const added = !declared.includes('create') && changes.find(({ before }) => before === undefined);
  const deleted = !declared.includes('delete') && changes.find((it) => it.deleted);
  const what = (added && `adds ${added.path}`) || (deleted && `deletes ${deleted.path}`);
  return what ? `The migration ${what}, which this editor cannot do. Run mcp-migrate on the project.` : undefined;
}

export function workspaceEdit(client: Client, files: OpenFiles, project: Project, changes: Change[]): WorkspaceEdit {
  const edited = changes
    .filter(({ deleted }) => !deleted)
    .map(({ path, before, after, edits }) => {
      const textDocument = files.identify(project, path);
      if (before !== undefined) return { textDocument, edits: lineEdits(before, edits, textDocument.version !== null) };
      // Neovim gives a new buffer one empty line, which would end up after the text.
      const endLine = client.clientInfo?.name === 'Neovim' ? 1 : 0;
      return { textDocument, edits: [{ range: Range.create(0, 0, endLine, 0), newText: after }] };
    });
  const uris = (test: (change: Change) => unknown): string[] =>
    changes.filter(test).map(({ path }) => files.identify(project, path).uri);
  const creations = uris(({ before }) => before === undefined).map((uri) => ({ kind: 'create' as const, uri }));
  const deletions = uris(({ deleted }) => deleted).map((uri) => ({ kind: 'delete' as const, uri }));
  if (creations.length + deletions.length === 0 && !client.capabilities.workspace?.workspaceEdit?.documentChanges) {
    return { changes: Object.fromEntries(edited.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
  }
  return { documentChanges: [...creations, ...edited, ...deletions] };
}
