// Ways by which a value gets from one place to another. Each takes the value's expression, the code that goes on with it,
// and a number for its own names.
type Carrier = (value: string, next: (value: string) => string, n: number) => string;

export const CARRIERS: Record<string, Carrier> = {
  variable: (value, next, n) => `const v${n} = ${value};\n${next(`v${n}`)}`,
  parameter: (value, next, n) => `async function f${n}(v${n}) {\n${next(`v${n}`)}\n}\nawait f${n}(${value});`,
  result: (value, next, n) => `const f${n} = () => ${value};\n${next(`f${n}()`)}`,
  property: (value, next, n) => `const o${n} = { k${n}: ${value} };\n${next(`o${n}.k${n}`)}`,
  computedKey: (value, next, n) => `const o${n} = {};\no${n}[String(${n})] = ${value};\n${next(`o${n}[String(${n})]`)}`,
  pattern: (value, next, n) => `const { k${n}: v${n} } = { k${n}: ${value} };\n${next(`v${n}`)}`,
  spreadObject: (value, next, n) => `const o${n} = { ...{ k${n}: ${value} } };\n${next(`o${n}.k${n}`)}`,
  assigned: (value, next, n) => `const o${n} = Object.assign({}, { k${n}: ${value} });\n${next(`o${n}.k${n}`)}`,
  array: (value, next, n) => `for (const v${n} of [${value}]) {\n${next(`v${n}`)}\n}`,
  queue: (value, next, n) => `const q${n} = [];\nq${n}.push(${value});\nconst v${n} = q${n}.shift();\n${next(`v${n}`)}`,
  map: (value, next, n) => `const m${n} = new Map();\nm${n}.set(1, ${value});\n${next(`m${n}.get(1)`)}`,
  set: (value, next, n) => `const [v${n}] = new Set([${value}]);\n${next(`v${n}`)}`,
  reduce: (value, next, n) => `const v${n} = [${value}].reduce((_, it) => it, null);\n${next(`v${n}`)}`,
  field: (value, next, n) =>
    `class C${n} { constructor(it) { this.k${n} = it; } async run() {\nconst v${n} = this.k${n};\n${next(`v${n}`)}\n} }\nawait new C${n}(${value}).run();`,
  rest: (value, next, n) => `await (async (...a${n}) => {\n${next(`a${n}.at(-1)`)}\n})(0, ${value});`,
  lastIndex: (value, next, n) => `await (async (...a${n}) => {\n${next(`a${n}[a${n}.length - 1]`)}\n})(0, ${value});`,
  arguments: (value, next, n) =>
    `async function f${n}() {\nconst v${n} = arguments[0];\n${next(`v${n}`)}\n}\nawait f${n}(${value});`,
  spreadCall: (value, next, n) => `await (async (_, v${n}) => {\n${next(`v${n}`)}\n})(...[0, ${value}]);`,
  apply: (value, next, n) =>
    `const f${n} = async (v${n}) => {\n${next(`v${n}`)}\n};\nawait f${n}.apply(null, [${value}]);`,
  bind: (value, next, n) =>
    `const f${n} = async (_, v${n}) => {\n${next(`v${n}`)}\n};\nawait f${n}.bind(null, 0)(${value});`,
  promise: (value, next, n) => `await Promise.resolve(${value}).then(async (v${n}) => {\n${next(`v${n}`)}\n});`,
  executor: (value, next, n) => `const v${n} = await new Promise((done) => done(${value}));\n${next(`v${n}`)}`,
  timer: (value, next, n) =>
    `const v${n} = await new Promise((done) => setTimeout(done, 0, ${value}));\n${next(`v${n}`)}`,
  emitter: (value, next, n) =>
    `const e${n} = new EventEmitter();\nlet p${n};\ne${n}.on('go', (v${n}) => { p${n} = (async () => {\n${next(`v${n}`)}\n})(); });\ne${n}.emit('go', ${value});\nawait p${n};`,
  storage: (value, next, n) =>
    `const s${n} = new AsyncLocalStorage();\nawait s${n}.run(${value}, async () => {\n${next(`s${n}.getStore()`)}\n});`,
  generator: (value, next, n) =>
    `function* g${n}() { yield ${value}; }\nfor (const v${n} of g${n}()) {\n${next(`v${n}`)}\n}`,
  thrown: (value, next, n) => `try { throw ${value}; } catch (v${n}) {\n${next(`v${n}`)}\n}`,
  global: (value, next, n) => `globalThis.shared${n} = ${value};\n${next(`globalThis.shared${n}`)}`,
  composed: (value, next, n) =>
    `await [(to) => (it) => to(it)].reduceRight((to, layer) => layer(to), async (v${n}) => {\n${next(`v${n}`)}\n})(${value});`,
};

export function carry(names: string[], value: string, end: (value: string) => string, n: number): string {
  const [first, ...rest] = names;
  return first ? CARRIERS[first](value, (next) => carry(rest, next, end, n + 1), n) : end(value);
}
