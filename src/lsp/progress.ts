import type { CancellationToken, Connection } from 'vscode-languageserver/node';
import type { Progress } from './plan-apart.js';

/** Shows the work in the editor for as long as it lasts. The user can stop it there, and so can `token`. */
export async function withProgress<Result>(
  connection: Connection,
  title: string,
  token: CancellationToken,
  work: (progress: Progress) => Promise<Result>,
): Promise<Result> {
  const reporter = await connection.window.createWorkDoneProgress();
  const stopper = new AbortController();
  for (const it of [token, reporter.token]) it.onCancellationRequested(() => stopper.abort());
  reporter.begin(title, undefined, undefined, true);
  try {
    return await work({ signal: stopper.signal, report: (message) => reporter.report(message) });
  } finally {
    reporter.done();
  }
}
