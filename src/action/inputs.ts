import { readFileSync } from 'node:fs';
import { UsageError } from '../plan/usage-error.js';

/** action.yml hands each input over in the environment, so that no shell ever reads one as code. */
export function input(name: string): string {
  return process.env[`INPUT_${name.toUpperCase().replaceAll('-', '_')}`]?.trim() ?? '';
}

export function choiceInput<Choice extends string>(name: string, choices: Choice[]): Choice | undefined {
  const choice = choices.find((candidate) => candidate === input(name).toLowerCase());
  if (!choice && input(name)) throw new UsageError(`The input "${name}" must be ${choices.join(' or ')}`);
  return choice;
}

export function flagInput(name: string): boolean {
  return choiceInput(name, ['true', 'false']) === 'true';
}

export function listInput(name: string, separator = /\n/): string[] | undefined {
  const items = input(name)
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
  return items.length > 0 ? items : undefined;
}

/** `true` stands for the package's own script. */
export function commandInput(name: string): string | boolean {
  return /^(true|false|)$/i.test(input(name)) ? flagInput(name) : input(name);
}

/** The event that started the workflow, as far as the action reads it. */
export interface WorkflowEvent {
  pull_request?: { number: number; base?: { sha: string } };
  merge_group?: { base_sha: string };
}

export function workflowEvent(): WorkflowEvent {
  const path = process.env.GITHUB_EVENT_PATH;
  return path ? JSON.parse(readFileSync(path, 'utf8')) : {};
}
