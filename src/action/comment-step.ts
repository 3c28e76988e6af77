import { readFileSync } from 'node:fs';
import { workflowCommand } from '../report/github.js';
import { flagInput, input, workflowEvent } from './inputs.js';

const PAGE_SIZE = 100;

interface Comment {
  id: number;
  body?: string;
  user?: { login: string; type: string } | null;
}

async function github<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`${process.env.GITHUB_API_URL}${path}`, {
    method,
    headers: {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${input('github-token')}`,
      'content-type': 'application/json',
      'user-agent': 'mcp-migrate',
    },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`GitHub answered ${response.status} to ${method} ${path}`);
  return (await response.json()) as Answer;
}

/** A person who quotes the marker keeps their comment. Only a personal token can ask who it is. */
async function isOurs({ user }: Comment): Promise<boolean> {
  if (!user || user.type === 'Bot') return true;
  const me = await github<{ login: string }>('GET', '/user').catch(() => undefined);
  return me?.login === user.login;
}

async function findComment(thread: string, marker: string): Promise<Comment | undefined> {
  for (let page = 1; ; page++) {
    const comments = await github<Comment[]>('GET', `${thread}?per_page=${PAGE_SIZE}&page=${page}`);
    for (const comment of comments) if (comment.body?.startsWith(marker) && (await isOurs(comment))) return comment;
    if (comments.length < PAGE_SIZE) return undefined;
  }
}

/** Keeps one comment on the pull request up to date. A token that may not comment is no failure. */
export async function commentStep(): Promise<void> {
  const number = workflowEvent().pull_request?.number;
  if (!number) {
    process.stdout.write('This run is not for a pull request, so there is no comment.\n');
    return;
  }
  const issues = `/repos/${process.env.GITHUB_REPOSITORY}/issues`;
  const marker = `<!-- mcp-migrate ${encodeURIComponent(input('name'))} -->`;
  const body = `${marker}\n${readFileSync(input('comment-file'), 'utf8')}`;
  try {
    const earlier = await findComment(`${issues}/${number}/comments`, marker);
    if (earlier && earlier.body !== body) await github('PATCH', `${issues}/comments/${earlier.id}`, { body });
    if (!earlier && flagInput('pending')) await github('POST', `${issues}/${number}/comments`, { body });
  } catch (error) {
    const advice = 'Commenting needs `pull-requests: write`, which a fork lacks. The job summary has the report.';
    process.stdout.write(workflowCommand('warning', `No comment: ${(error as Error).message}. ${advice}`));
  }
}
