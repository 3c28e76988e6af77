import { Server } from '@modelcontextprotocol/server';
import { serveStdio, type StdioServerHandle } from '@modelcontextprotocol/server/stdio';

class EchoServer {
  private stdio: StdioServerHandle | undefined;

  constructor() {
    this.setupErrorHandling();
  }

  private createServer(): Server {
    const server = new Server({ name: 'echo', version: '1.0.0' }, { capabilities: { tools: {} } });

    this.setupHandlers(server);
    server.onerror = (error) => console.error(error);

    return server;
  }

  private setupErrorHandling(): void {
    process.on('SIGINT', async () => {
      await this.stdio?.close();
      process.exit(0);
    });
  }

  private setupHandlers(server: Server): void {
    server.setRequestHandler('tools/call', async (request) => ({
      content: [{ type: 'text', text: String(request.params.arguments?.text) }],
    }));
  }

  async run(): Promise<void> {
    this.stdio = serveStdio(() => this.createServer());
    console.error('Ready');
  }
}

new EchoServer().run().catch(console.error);
