export const plugins = [
  {
    install({ host }) {
      host.tool('wait', async ({ signal }) => ({ content: [], isError: signal.aborted }));
    },
  },
];
