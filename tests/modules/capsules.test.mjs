// What a chunk sees once it is wrapped, and which text survives.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, holders, launch, lazyApp, place, plain, project, read, start } from '../support/index.mjs'
import { sameAsNative } from '../support/semantics.mjs'

test('requiring a capsule runs nothing', async t => {
  const out = place(project({ ...lazyApp(`global.ran = 'LAZY_MARK'; export {}`), [`${PAGE}.js`]: 'Page({ require })' }))
  const host = launch(t, out)
  await (await host.openPage(PAGE)).require.async(`../../${holders(out, 'LAZY_MARK')[0]}`)
  assert.equal(host.globalThis.global.ran, undefined)
  await host.app.load()
  assert.equal(host.globalThis.global.ran, 'LAZY_MARK')
})

test('a chunk is strict and sees no module, exports or define', async t => {
  const sniff = 'export const seen = [typeof module, typeof exports, typeof define, typeof this, typeof function () { return this }(), typeof arguments];'
  const globals = { define: Object.assign(() => {}, { amd: {} }) }
  for (const code of [sniff, `import './lazy.js'; ${sniff}`, `${sniff} await 0`]) {
    assert.deepEqual(plain((await start(t, lazyApp(code), { globals }).app.load()).seen), Array(6).fill('undefined'), code)
  }
})

test("a chunk keeps the host's require", async t => {
  const host = start(t, {
    'app.js': `export const native = require('./native.js'); App({ native, load: () => import('./lazy.js') })`,
    'lazy.js': 'export const kinds = [typeof require, typeof require.async]',
    'native.js': 'module.exports = { n: 1 }',
  })
  assert.equal(host.app.native.n, 1)
  assert.deepEqual(plain((await host.app.load()).kinds), ['function', 'function'])
})

test('a CommonJS file stays as it is, and runs', async t => {
  const files = { [`${PAGE}.js`]: `Page({ n: require('../../native').n })`, 'native.js': 'with ({ n: 010 }) module.exports = { n }' }
  const out = place(project({ ...lazyApp(), ...files }))
  for (const [file, text] of Object.entries(files)) assert.equal(read(out, file), text)
  assert.equal((await launch(t, out).openPage(PAGE)).n, 8)
})

test('a chunk may declare any name, even those of its own wrapper', async t => {
  const body = `export let n = 0; export default function () { return ++n + d } export const meta = import.meta.url, again = () => import('../dep.js');`
  const words = text => text.match(/[A-Za-z_$][\w$]*/g)
  const isName = word => !/^(await|yield|let|static|eval|arguments|function|return|var|const|void|this|null|true|false|new|typeof|default|if|else|for|in|import|export|class|throw|try|catch|finally|delete)$/.test(word)
  for (const head of [`import { d } from '../dep.js';`, `import { d } from '../dep.js'; import './lazy.js';`]) {
    const build = (more = '') => place(project({ ...lazyApp(head + more + body), 'dep.js': 'export let d = 10' }))
    // Whatever names vpt picks, the next round takes them.
    const names = new Set(['wx', 'require', 'module', 'exports', 'define', 'Promise', 'Object', 'Symbol', 'System', 'undefined', 'Page'])
    for (let round = 0; round < 3; round++) {
      const out = build(`const ${[...names].map(name => `${name} = 1`)}; export const sum = ${[...names].join(' + ')};`)
      const lazy = await launch(t, out).app.load()
      assert.deepEqual([lazy.sum, lazy.default(), lazy.n, lazy.meta, (await lazy.again()).d], [names.size, 11, 1, 'common/lazy.js', 10])
      for (const word of words(read(out, holders(out, '++n')[0] ?? holders(out, 'again')[0]))) {
        if (isName(word) && !['n', 'd', 'meta', 'again', 'sum'].includes(word)) names.add(word)
      }
    }
  }
})

test('licence comments stay, even on statements that go', () => {
  const out = place(project({
    ...lazyApp(`/*! LICENCE_A */\n/** @license LICENCE_B */import { /*! LICENCE_C */ d } from '../dep.js'\n//! LICENCE_D\nexport /*! LICENCE_E */ const v = d\nexport { d }/*! LICENCE_F */`),
    'dep.js': 'export const d = 1',
  }))
  for (const letter of 'ABCDEF') assert.equal(holders(out, `LICENCE_${letter}`).length, 1, letter)
})

sameAsNative('no semicolons, a hashbang and a closing line comment', {
  'dep.js': 'export let d = 1',
  'main.js': `#!/bin/x\nlet r = 2\nimport { d } from './dep.js'\n[r] = [r + d]\nclass A{}class B{}export{A,B,r as result}\n//#endregion`,
}, 3)

sameAsNative('a rewritten statement does not join the line before it', {
  'dep.js': `import './main.js'\nexport const f = () => 1\nexport const tag = () => 2`,
  'main.js': `import { f, tag } from './dep.js'\nexport let n = 0\nlet a = 5\nf()\na = 6\ntag\`x\`\na = 7\nn++\na = 8\n++n\nexport default function () {}\n(a++)\nexport const result = [a, n]`,
}, [9, 2])

sameAsNative('minified text with no spaces to spare', {
  'dep.js': 'let e=1,t=2;export{e as a,t as"b c"};export default[e]',
  'main.js': 'import d,{a,"b c"as b}from"./dep.js";import*as n from"./dep.js";export*from"./dep.js";export let w=0;function f(){return++w}function g(){return(w)=5}export const result=[a,b,d,n.a,f(),g(),typeof import.meta]',
}, [1, 2, [1], 1, 1, 5, 'object'])

sameAsNative('a byte order mark, CRLF and Unicode line ends', {
  'dep.js': '\ufeffexport const 名字 = `微\r\n信😀`\r\n// end\r\n',
  'main.js': `\ufeffimport { 名字 } from './dep.js'\r\nlet n = 1\u2028export const result = [名字, n] // end\u2029`,
}, ['微\n信😀', 1])

sameAsNative('empty chunks', {
  'empty.js': '',
  'comment.js': '// nothing',
  'main.js': `import './comment.js'; import * as empty from './empty.js'; export const result = Object.keys(empty)`,
}, [])
