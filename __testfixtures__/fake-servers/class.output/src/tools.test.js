import { install } from './tools.js';

class Recorder {
  registerTool(name, { description }, handler) {
    console.log(name, description, handler());
  }
  registerPrompt(...args) {
    const [name, { description }] = args;
    console.log(name, description, args.at(-1));
  }
}

install(new Recorder());
