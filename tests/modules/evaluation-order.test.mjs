// The order of evaluation, cycles, top-level await and errors.
import { sameAsNative } from '../support/semantics.mjs'

const logging = (name, imports = [], body = '') => ({
  [`${name}.js`]: `import { log, attempt } from './helpers.js'; ${imports.map(dep => `import './${dep}.js';`).join(' ')} log.push('${name}'); ${body}`,
})
const main = (imports, body = 'export const result = log') => logging('main', imports, body)
const awaiting = (name, imports) => logging(name, imports, `await 0; log.push('${name} resumed')`)
const FAILURE = 'const failure = promise => promise.then(() => null, error => error);'
const lazyOnly = { lazyOnly: true }

sameAsNative('modules run depth first, once each', {
  ...main(['a', 'b']), ...logging('a', ['d', 'c']), ...logging('b', ['c', 'e']), ...logging('c'), ...logging('d'), ...logging('e'),
}, ['d', 'c', 'a', 'e', 'b', 'main'])

sameAsNative('imports and re-exports run in the order of the text, before any of it', {
  'main.js': `log.push('main'); export * from './a.js'; import './b.js'; export {} from './c.js'; import {} from './d.js'; import { log } from './helpers.js'; export const result = log`,
  ...logging('a'), ...logging('b'), ...logging('c'), ...logging('d'),
}, ['a', 'b', 'c', 'd', 'main'])

sameAsNative('a cycle runs from where it was entered', {
  ...main(['b', 'a']), ...logging('a', ['b']), ...logging('b', ['c']), ...logging('c', ['a', 'c']),
}, ['a', 'c', 'b', 'main'])

sameAsNative('a module imports itself', {
  'main.js': `import { n as m } from './main.js'; import * as self from './main.js'; export let n = 1; n++; export const result = [m, self.n]`,
}, [2, 2])

sameAsNative('functions are hoisted across a cycle, with their own imports linked', {
  'main.js': `import { early } from './b.js'; import { k } from './k.js'
    export function f() { return k() } export default function () { return 2 } export function* g() { yield 3 } export const result = early`,
  'b.js': `import d, { f, g } from './main.js'; export const early = [f(), d(), g().next().value]`,
  'k.js': 'export function k() { return 1 }',
}, [1, 2, 3])

sameAsNative('dead zones throw across a cycle, and var is undefined', {
  'main.js': `import { early, late } from './b.js'; export let l = 1; export const c = 2; export class K {} export var v = 4; export default 5; export const result = [early, late()]`,
  'b.js': `import d, { l, c, K, v } from './main.js'; import * as ns from './main.js'; import { attempt } from './helpers.js'
    export const late = () => [() => l, () => typeof c, () => K.name, () => d, () => ns.l, () => ({ l }).l, () => String(v)].map(attempt), early = late()`,
}, [[...Array(6).fill('ReferenceError'), 'undefined'], [1, 'number', 'K', 5, 1, 1, '4']])

sameAsNative('a dead zone throws through a re-export', {
  'main.js': `import { early } from './b.js'; export let x = 1; export const result = early`,
  'b.js': `import { x } from './via.js'; import { attempt } from './helpers.js'; export const early = attempt(() => x)`,
  'via.js': `export * from './main.js'`,
}, 'ReferenceError')

sameAsNative('an awaiting module holds back its importers, but not its siblings', {
  ...main(['a', 'b']), ...awaiting('a'), ...logging('b'),
}, ['a', 'b', 'a resumed', 'main'], lazyOnly)

sameAsNative('the parents of a shared async dependency run in the specified order', {
  ...main(['a', 'b', 'x']), ...logging('x', ['a']), ...logging('a', ['slow']), ...logging('b', ['slow']), ...awaiting('slow'),
}, ['slow', 'slow resumed', 'a', 'b', 'x', 'main'], lazyOnly)

sameAsNative('top-level await on a cycle', {
  ...main(['a']), ...awaiting('a', ['b']), ...awaiting('b', ['a']),
}, ['b', 'b resumed', 'a', 'a resumed', 'main'], lazyOnly)

sameAsNative('top-level await in an export, a loop and a block', {
  'a.js': 'export default await 1; export let sum = 0; for await (const n of [2, 3]) sum += n; { sum += await 4 }',
  'main.js': `import one, { sum } from './a.js'; export const result = [one, sum]`,
}, [1, 9], lazyOnly)

sameAsNative('await inside a function is not top-level await', {
  'main.js': 'const f = async () => await 1; class A { async m() { for await (const x of [2]) return x } } export const result = Promise.all([f(), new A().m()])',
}, [1, 2])

sameAsNative('an evaluation error is kept and thrown again, for the whole cycle', {
  ...main([], `${FAILURE} export const result = (async () => {
    const errors = [await failure(import('./a.js')), await failure(import('./a.js')), await failure(import('./b.js')), await failure(import('./user.js'))]
    return [errors[0].message, new Set(errors).size, await failure(import('./fine.js')), log]
  })()`),
  ...logging('a', ['fine', 'b'], `throw new Error('from a')`), ...logging('b', ['a']), ...logging('user', ['b']), ...logging('fine'),
}, ['from a', 1, null, ['main', 'fine', 'b', 'a']])

sameAsNative('an error after an await fails the importers, which never run', {
  ...main([], `${FAILURE} export const result = (async () => [await failure(import('./a.js')), await failure(import('./slow.js')), log])()`),
  ...logging('a', ['slow']), ...logging('slow', [], `await 0; throw 'late'`),
}, ['late', 'late', ['main', 'slow']])

sameAsNative('a falsy thrown value is an error too', {
  ...main([], `const load = () => import('./a.js').then(() => 'loaded', error => 'threw ' + error); export const result = (async () => [await load(), await load(), log])()`),
  ...logging('a', [], 'throw 0'),
}, ['threw 0', 'threw 0', ['main', 'a']])
