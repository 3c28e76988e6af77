import { type Disposable, type TextDocument, window, workspace } from 'vscode';

/** An undo reaches its files one after the other. */
const SETTLE_MS = 300;
let watchers: Disposable[] = [];

/** VS Code's undo creates and deletes files on the disk at once, but leaves the files that it edits unsaved. */
export function watchForUndo(changed: TextDocument[], before: Map<string, string>): void {
  const uris = new Set(changed.map(({ uri }) => uri.toString()));
  const unsaved = (): TextDocument[] => workspace.textDocuments.filter((it) => it.isDirty && uris.has(`${it.uri}`));
  let timer: NodeJS.Timeout | undefined;
  let wasUndone = false;

  async function warn(): Promise<void> {
    const isUndone = unsaved().some((it) => it.getText() === before.get(`${it.uri}`));
    const isNews = isUndone && !wasUndone;
    wasUndone = isUndone;
    if (!isNews) return;
    const message =
      'Save the files that the undo changed. Until then, the project on the disk is still partly migrated.';
    if (await window.showErrorMessage(message, 'Save them')) await Promise.all(unsaved().map((it) => it.save()));
  }

  function look({ uri }: TextDocument): void {
    if (!uris.has(uri.toString())) return;
    clearTimeout(timer);
    timer = setTimeout(warn, SETTLE_MS);
  }

  for (const watcher of watchers) watcher.dispose();
  watchers = [workspace.onDidOpenTextDocument(look), workspace.onDidChangeTextDocument((it) => look(it.document))];
}
