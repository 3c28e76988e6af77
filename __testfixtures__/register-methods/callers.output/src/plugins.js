export const plugins = [
  {
    install({ host }) {
      host.registerTool('wait', {}, async ({ mcpReq: { signal } }) => ({ content: [], isError: signal.aborted }));
    },
  },
];
