// The compiler's process is left to end by itself, so its CPU time would count for nobody. This makes Node wait for it.
require('node:child_process').ChildProcess.prototype.unref = () => {};
