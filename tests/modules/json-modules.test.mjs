// `import … with { type: 'json' }`.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, exists, homeOf, launch, place, plain, project, read, refusesProject, start } from '../support/index.mjs'
import { FAILS_ONCE, onEachClient, rejection, thrownBy } from '../support/modes.mjs'

const STATIC = `import data from './data.json' with { type: 'json' };`
const DYNAMIC = `import('./data.json', { with: { type: 'json' } })`

onEachClient('every form of import gives the one value, as the only export', {
  'app.js': `${STATIC} import * as ns from './data.json' with { type: 'json' }; import { again } from './relay.js'; App({ data, ns, again, load: () => ${DYNAMIC} })`,
  'relay.js': `export { default as again } from './data.json' with { "type": "json" }`,
  'data.json': '{ "list": [1] }',
}, async ({ app, intrinsics }) => {
  assert.deepEqual([plain(app.data), Object.keys(app.ns)], [{ list: [1] }, ['default']])
  assert.ok(app.again === app.data && app.ns.default === app.data && await app.load() === app.ns)
  assert.ok(app.data instanceof intrinsics.Object && Object.isExtensible(app.data))
})

const TEXTS = {
  '__proto__': '{ "__proto__": { "x": 1 }, "a": { "__proto__": null } }',
  'repeated and numeric keys': '{ "b": 1, "2": 0, "a": 2, "b": 3, "1": 0 }',
  'numbers at the edges': '[-0, 1e400, -1E+400, 1e-400, 12345678901234567890, 0.1]',
  'escapes': String.raw`["\\", "\\'", "'", "\"", "\/", "\n\u0000", "\ud800", "\udc00x"]`,
  'text that means something in a script': '["\u2028\u2029", "`${a}`", "*/ //", " 汉😀 ", "//# sourceMappingURL=x.map"]',
  'white space': '\r\n\t[\r\n  " a ",\r  2\n]\n\n',
  'null': 'null',
  'a string': '"use strict"',
}
for (const [name, text] of Object.entries(TEXTS)) {
  test(`it means what JSON.parse says: ${name}`, t => {
    const { data } = start(t, { 'app.js': `${STATIC} App({ data })`, 'data.json': text }).app
    assert.deepEqual(structuredClone(data), JSON.parse(text))
    assert.equal(JSON.stringify(data), JSON.stringify(JSON.parse(text)))
  })
}

test('a byte order mark is no part of it', t => assert.equal(start(t, { 'app.js': `${STATIC} App({ data })`, 'data.json': '\ufeff12' }).app.data, 12))

test('it is placed like any chunk, and no longer ships as JSON', () => {
  for (const [code, home] of [[`${STATIC} App({ data })`, /^$/], [`App({ load: () => ${DYNAMIC} })`, /^sub\//]]) {
    const out = place(project({ 'app.js': code, 'data.json': '"DATA_MARK"' }))
    assert.match(homeOf(out, 'DATA_MARK'), home)
    assert.equal(exists(out, 'data.json'), false)
  }
})

test('a file that WeChat reads also stays', async t => {
  const text = '{"navigationBarTitleText":"Hi"}'
  const out = place(project({ 'app.js': 'App({})', [`${PAGE}.js`]: `import own from './index.json' with { type: 'json' }; Page({ own })`, [`${PAGE}.json`]: text }))
  assert.deepEqual([read(out, `${PAGE}.json`), JSON.stringify((await launch(t, out).openPage(PAGE)).own)], [text, text])
})

onEachClient('an expression can name it, and must give its type', {
  'app.js': 'App({ load: (name, options) => import(`./locales/${name}.json`, options), json: name => import(`./locales/${name}.json`, { with: { type: "json" } }) })',
  'locales/en.json': '"hello"', 'locales/zh.json': '"你好"',
}, async ({ app }) => {
  assert.deepEqual([(await app.json('en')).default, (await app.load('zh', { with: { type: 'json' } })).default], ['hello', '你好'])
  assert.match((await rejection(app.json('fr'))).message, /fr\.json/)
  assert.equal((await rejection(app.load('en'))).name, 'TypeError')
})

test('an unknown attribute that is not written out rejects with a TypeError, as in Node', async t => {
  const { app } = start(t, { 'app.js': `${STATIC} App({ load: (name, options) => import(name, options) })`, 'data.json': '1' })
  for (const attributes of [{ type: 'css' }, { type: 'json', mode: 'x' }]) {
    const native = await rejection(import('data:application/json,1', { with: attributes }))
    assert.deepEqual([native.name, (await rejection(app.load('./data.json', { with: attributes }))).name], ['TypeError', 'TypeError'])
  }
})

onEachClient('modules on a cycle share it, and it has a dead zone until its turn', {
  'app.js': `import { early, seen } from './a.js'; ${STATIC} App({ early, seen, data })`,
  'a.js': `export { early } from './b.js'; ${STATIC} export function read() { return data } export const seen = data`,
  'b.js': `import { read } from './a.js'; export let early; try { read() } catch (error) { early = error.name }`,
  'data.json': '[1]',
}, ({ app }) => assert.deepEqual([app.early, app.seen === app.data, plain(app.data)], ['ReferenceError', true, [1]]))

onEachClient('it outlives an importer that throws, and cannot be assigned', {
  'app.js': `App({ bad: () => import('./bad.js'), load: () => ${DYNAMIC} })`, 'bad.js': `${STATIC} data.push(2); data = 0`, 'data.json': '[1]',
}, async ({ app }) => {
  assert.equal((await rejection(app.bad())).name, 'TypeError')
  const ns = await app.load()
  assert.deepEqual([thrownBy(() => (ns.default = 0)).name, plain(ns.default)], ['TypeError', [1, 2]])
})

onEachClient('a failed download rejects, and the next import() tries again', { 'app.js': `App({ load: () => ${DYNAMIC} })`, 'data.json': '7' }, async ({ app }) => {
  assert.match((await rejection(app.load())).message, /data\.json.*loadSubpackage:fail/)
  assert.equal((await app.load()).default, 7)
}, FAILS_ONCE)

const MALFORMED = {
  'a missing value': ['{\n  "a": }', '2:8'],
  'a comment': ['[\n// no\n1]', '2:1'],
  'a trailing comma': ['[1,\n]', '2:1'],
  'a raw tab in a string': ['"a\tb"', '1:3'],
  'a fault after wide characters': ['["汉字", x]', '1:8'],
  'text after the value': ['1\n2', '2:1'],
  'an empty file': ['', '1:1'],
}
for (const [name, [text, position]] of Object.entries(MALFORMED)) {
  test(`${name} is a build error with a position`, () => void refusesProject({ 'app.js': `${STATIC} App({ data })`, 'data.json': text }, `data.json:${position}`))
}

const REFUSED = {
  'an unknown type': [`import data from './data.json' with { type: 'css' }`, 'attribute'],
  'an unknown attribute': [`import data from './data.json' with { type: 'json', mode: 'x' }`, 'attribute'],
  'an unknown attribute of import()': [`import('./data.json', { with: { type: 'json', mode: 'x' } })`, 'attribute'],
  'a missing attribute': [`import data from './data.json'`, `with { type: 'json' }`],
  'a missing attribute of import()': [`import('./data.json')`, `with { type: 'json' }`],
  'a script imported as JSON': [`import data from './code.js' with { type: 'json' }`, 'code.js is imported as JSON'],
  'a named import': [`import { key } from './data.json' with { type: 'json' }`, 'key'],
}
for (const [name, [code, reason]] of Object.entries(REFUSED)) {
  test(`${name} is a build error with a position`, () => {
    refusesProject({ 'app.js': `App({})\n${code}`, 'data.json': '{ "key": 1 }', 'code.js': 'export default 1' }, /app\.js:2:\d+/, reason)
  })
}

test('it also stays as a file if the app may read it as one', () => {
  const out = place(project({ 'app.js': `${STATIC} App({ data, raw: name => wx.getFileSystemManager().readFileSync(name) })`, 'data.json': '[1]' }))
  assert.equal(read(out, 'data.json'), '[1]')
})

test('data in the shape of a metafile or a manifest ships', () => {
  const data = { 'model.json': '{"inputs":{},"outputs":{"y.js":{}}}', 'list.json': '{"a":{"file":"elsewhere.js","isEntry":true}}' }
  const out = place(project({ 'app.js': 'App({})', ...data }))
  for (const [name, text] of Object.entries(data)) assert.equal(read(out, name), text)
})
