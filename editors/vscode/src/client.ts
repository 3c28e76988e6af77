import { CodeAction, type Command, type ExtensionContext, type TextDocument, workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

const LANGUAGES = ['typescript', 'typescriptreact', 'javascript', 'javascriptreact'];

/** VS Code would apply the server's edit at once, so the action runs our command, which shows the preview. */
function withPreview(action: CodeAction | Command, { uri }: TextDocument): CodeAction | Command {
  if (!(action instanceof CodeAction) || action.disabled || !action.kind) return action;
  if (action.title !== 'Migrate this package') return action;
  const previewed = new CodeAction(action.title, action.kind);
  previewed.diagnostics = action.diagnostics;
  previewed.command = { title: action.title, command: 'mcp-migrate.migratePackage', arguments: [uri.toString()] };
  return previewed;
}

function planOptions(): object {
  const { zod, partial, stateless, typecheck } = workspace.getConfiguration('mcp-migrate');
  return { zod: zod === 'auto' ? undefined : zod, partial, stateless, typecheck };
}

export async function startClient(context: ExtensionContext): Promise<LanguageClient> {
  const server = {
    module: context.asAbsolutePath('dist/server/cli.cjs'),
    args: ['lsp'],
    transport: TransportKind.stdio,
  };
  const client = new LanguageClient('mcp-migrate', 'MCP Migrate', server, {
    documentSelector: [
      ...LANGUAGES.map((language) => ({ scheme: 'file', language })),
      // The migration edits these too, so the server must see their unsaved text.
      { scheme: 'file', pattern: '**/*.{json,jsonc,yaml,yml,md,vue,svelte,astro}' },
      { scheme: 'file', pattern: '**/{*Dockerfile*,*Containerfile*,.dockerignore}' },
    ],
    initializationOptions: planOptions,
    middleware: {
      async provideCodeActions(document, range, actionContext, token, next) {
        const actions = await next(document, range, actionContext, token);
        return actions?.map((action) => withPreview(action, document));
      },
    },
  });
  await client.start();
  return client;
}
