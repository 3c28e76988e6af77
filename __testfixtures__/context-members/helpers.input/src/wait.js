export async function wait(time, context = {}) {
  context.signal?.throwIfAborted();
  return { content: [{ type: 'text', text: `${time} ${AbortSignal.timeout(time).aborted}` }] };
}
