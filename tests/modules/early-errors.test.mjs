// What the specification makes an early or link error is a build error with a position.
import { test } from 'node:test'
import { lazyApp, refusesProject } from '../support/index.mjs'

const OTHERS = {
  'common/dep.js': 'export const a = 1; export default 2',
  'common/reserved.js': 'const a = 1; export { a as eval, a as arguments }',
  'common/twin.js': 'export const a = 3',
  'common/star.js': `export * from './dep.js'`,
  'common/both.js': `export * from './dep.js'; export * from './twin.js'`,
}

const ERRORS = {
  'a duplicate export': 'let a, b; export { a, b as a }',
  'a duplicate default export': 'export default 1; export default 2',
  'an export that a namespace export repeats': `export let a; export * as a from './dep.js'`,
  'an undeclared export': 'export { nothing }',
  'an export of a global': 'export { Object }',
  'a string as a local name': 'export { "a" }',
  'a lone surrogate in an export name': 'let a; export { a as "\\ud800" }',
  'a duplicate let': 'let a; let a',
  'let against var': 'let a; { var a }',
  'a duplicate top-level function': 'function f() {} function f() {}',
  'a duplicate import': `import { a, default as a } from './dep.js'`,
  'an import against a declaration': `import { a } from './dep.js'; var a`,
  'an import named eval': `import { a as eval } from './dep.js'`,
  'an import of eval': `import { eval } from './reserved.js'`,
  'an import of arguments': `import { arguments } from './reserved.js'`,
  'a default import named eval': `import eval from './dep.js'`,
  'a namespace named arguments': `import * as arguments from './dep.js'`,
  'a nested import declaration': `{ import './dep.js' }`,
  'a nested export': 'if (1) export let a',
  'top-level return': 'return',
  'top-level yield': 'yield 1',
  'top-level new.target': 'new.target',
  'top-level super': 'super.x',
  'await as a name': 'let await',
  'await in a plain function': 'function f() { await 1 }',
  'a with statement': 'with ({}) {}',
  'an octal literal': '010',
  'a duplicate label': 'a: a: ;',
  'an unknown label': 'for (;;) break a',
  'an undeclared private name': 'class A { m() { this.#x } }',
  'an HTML comment': '<!-- comment',
  'an assignment to import.meta': 'import.meta = 1',
  'new import()': `new import('./dep.js')`,
  'a missing default export': `import d from './twin.js'`,
  'a default export through export *': `import d from './star.js'`,
  'a missing re-export': `export { absent } from './dep.js'`,
  'an ambiguous import': `import { a } from './both.js'`,
  'an ambiguous re-export': `export { a } from './both.js'`,
  'a circular re-export': `export { a } from './lazy.js'`,
}
for (const [name, code] of Object.entries(ERRORS)) {
  test(`refuses ${name}`, () => void refusesProject({ ...OTHERS, ...lazyApp(`export {}\n${code}\n`) }, /common\/lazy\.js:2:\d+/))
}
