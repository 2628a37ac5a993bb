// Reads the cases of a test262 checkout, and tells which of them can say anything about vpt.
import fs from 'node:fs'
import path from 'node:path'

const ABOUT_MODULES = /^(module-code|import|export|expressions\/(dynamic-import|import\.meta))\//

/** These hold only in a classic script, and a chunk is a module. */
const ABOUT_SCRIPTS = /^(global|eval)-code\/|script-code|once-script|import\/.*await-ident|import\.meta\/syntax\/goal-(?!module)/

/** These turn a function into its text, which any build tool changes. */
const READS_FUNCTION_TEXT = /fields(-methods)?-computed-property-name-from-.*function-expression|S11\.\d\.\d_A3\.2_T1\.2/

export const withoutComments = source => source.replace(/\/\*[^]*?\*\/|^\s*\/\/.*$/gm, '')

/** WeChat forbids `Function`, which the suite uses only to find the global object. */
export const readSource = file => fs.readFileSync(file, 'utf8').replace(/(?:new )?Function\((['"])return this;?\1\)\(\)/g, 'globalThis')

/** The paths of the cases, from test/language. */
export function listCases(root) {
  const all = fs.readdirSync(path.join(root, 'test/language'), { recursive: true }).map(name => name.replaceAll('\\', '/')).sort()
  const cases = all.filter(name => name.endsWith('.js') && !name.includes('_FIXTURE'))
  return {
    modules: cases.filter(name => ABOUT_MODULES.test(name) && !ABOUT_SCRIPTS.test(name)),
    language: cases.filter(name => ![ABOUT_MODULES, ABOUT_SCRIPTS, READS_FUNCTION_TEXT].some(pattern => pattern.test(name))),
  }
}

export function readCase(root, name) {
  const source = fs.readFileSync(path.join(root, 'test/language', name), 'utf8')
  const front = source.match(/\/\*---([^]*?)---\*\//)?.[1] ?? ''
  const list = key => front.match(new RegExp(`^${key}: *\\[(.*)\\]`, 'm'))?.[1].split(/, */) ?? []
  const flags = list('flags')
  return {
    name,
    source,
    flags,
    features: list('features'),
    isAsync: flags.includes('async'),
    negative: front.match(/^negative:\s+phase: (?<phase>\w+)\s+type: (?<type>\w+)/m)?.groups,
    harness: ['assert.js', 'sta.js', 'doneprintHandle.js', ...list('includes')],
  }
}

/** A realm that cases run in. It loads each file of the harness once, and hears what an async case prints. */
export function harnessFor(root) {
  const loaded = new Set()
  let printed = []
  return {
    globals: { print: text => void printed.push(String(text)) },
    prepare(host, { harness }) {
      printed = []
      for (const name of harness.filter(name => !loaded.has(name))) {
        loaded.add(name)
        host.evalScript(readSource(path.join(root, 'harness', name)), name)
      }
    },
    /** Null if the case has said that it passed. */
    asyncFailure: () => (printed.includes('Test262:AsyncTestComplete') ? null : printed[0] ?? '$DONE was never called'),
  }
}
