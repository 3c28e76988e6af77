import type { Command } from 'commander';

export function addRulesCommand(program: Command): void {
  program
    .command('rules')
    .description('list the rules, with the ids that --only and --skip take')
    .action(async () => {
      const { rules } = await import('../planner/engine.js');
      const width = Math.max(...rules.map(({ id }) => id.length));
      process.stdout.write(rules.map(({ id, summary }) => `${id.padEnd(width)}  ${summary}\n`).join(''));
    });
}
