// The steps of action.yml. They are separate processes, so that the one that may run project code never has the token.
import { workflowCommand } from '../report/github.js';

async function runStep(name: string | undefined): Promise<void> {
  if (name === 'comment') await (await import('./comment-step.js')).commentStep();
  else await (await import('./report-step.js')).reportStep();
}

runStep(process.argv[2]).catch((error: Error) => {
  process.stdout.write(workflowCommand('error', error.message, { title: 'mcp-migrate could not run' }));
  process.exitCode = 2;
});
