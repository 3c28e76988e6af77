import { ProtocolError } from '@modelcontextprotocol/server';

class ProtocolError extends Error {}
class Workshop {
  tool() {}
}

new Workshop().registerTool('saw', {}, () => new ProtocolError());
