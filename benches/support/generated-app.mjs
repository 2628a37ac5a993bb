// An app of any size, made of small functions with branches.
import { project } from '../../tests/support/index.mjs'
import { random } from './statistics.mjs'

// So that `split` has startup code which grows with the app, and main still fits at 25 MB.
const STARTUP_SHARE = 0.03
const CHUNKS_IN_A_FEATURE = 5

// The number makes each function's fingerprint its own. One in ten has syntax to lower.
const routine = (name, n) => `function ${name}(e,t){if(${n % 10 ? '!e||!e.items' : '!e?.items'})return t||${n};let r=0;for(const i of e.items)r+=i.size>${n}?i.size*2:i.weight||1;return{total:r,label:"item ${n}",more:e.next&&e.next.id}}`

/** Exports `run`, which calls that of each of `imports` and every other routine of its own. */
function code(id, bytes, imports) {
  const head = imports.map((other, i) => `import{run as d${i}}from"./c${other}.js";`).join('')
  const routines = []
  const tail = () => `export const all=[${routines.map((_, i) => `f${i}`)}];export function run(){${imports.map((_, i) => `d${i}();`).join('')}all.forEach((f,i)=>i%2||f())}`
  const text = () => head + routines.join('') + tail()
  for (let size = text().length; size < bytes - 90; size += routines.at(-1).length + 4) routines.push(routine(`f${routines.length}`, id * 1001 + routines.length))
  return text()
}

/** A project of about `bytes` of scripts in `chunks` chunks. Its `train()` loads them all. */
export function generatedApp(bytes, chunks) {
  const next = random(1), startup = Math.round(chunks * STARTUP_SHARE), files = {}, features = [], libraries = []
  for (let id = 0; id < chunks; id++) {
    const position = (id - startup) % CHUNKS_IN_A_FEATURE, imports = []
    // A feature is a chain. Its first link is a library that later features may share.
    if (id >= startup && position === 0) libraries.push(id)
    if (id >= startup && position > 0) imports.push(id - 1)
    if (position === CHUNKS_IN_A_FEATURE - 1) {
      imports.push(libraries[Math.floor(libraries.length * next() ** 2)])
      features.push(id)
    }
    files[`common/c${id}.js`] = code(id, bytes / chunks, imports)
  }
  const eager = Array.from({ length: startup }, (_, id) => id)
  return project({
    ...files,
    'app.js': eager.map(id => `import{run as r${id}}from"./common/c${id}.js";`).join('') + `
      const features=[${features.map(id => `()=>import("./common/c${id}.js")`)}]
      App({async train(){for(const run of[${eager.map(id => `r${id}`)}])run();for(const load of features)(await load()).run()}})`,
  })
}
