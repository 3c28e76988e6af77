// Preloaded into the command. FAULT="renameSync 2 SIGKILL" strikes just before the second call of that function.
const fs = require('node:fs');

const [name, nth, fault] = process.env.FAULT.split(' ');
const original = fs[name];
let calls = 0;

fs[name] = (...args) => {
  if (++calls !== Number(nth)) return original(...args);
  if (fault.startsWith('SIG')) process.kill(process.pid, fault);
  else if (fault === 'edit') fs.appendFileSync('package.json', '\n');
  else throw Object.assign(new Error(`${fault}: no space left on device, write`), { code: fault, syscall: 'write' });
  return original(...args);
};
