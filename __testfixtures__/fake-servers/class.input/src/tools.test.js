import { install } from './tools.js';

class Recorder {
  tool(name, description, handler) {
    console.log(name, description, handler());
  }
  prompt(...args) {
    const [name, description] = args;
    console.log(name, description, args.at(-1));
  }
}

install(new Recorder());
