// What lowering does to the text: the edition, untouched statements, licence comments and source maps.
import assert from 'node:assert/strict'
import { SourceMap } from 'node:module'
import path from 'node:path'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { assertEdition } from '../support/editions.mjs'
import { holders, launch, lazyApp, place, plain, project, read, scratch } from '../support/index.mjs'

const FEATURES = { 'catch {': 2019, 'o?.a': 2020, '10n': 2020, 'x ||= 2': 2021, '1_000': 2021, '#p = 1': 2022, '/a/d': 2022, '/b/v': 2024 }
const MODERN = `const o = { a: 1 }; let x; x ||= 2; try { null.y } catch { x++ } class A { #p = 1; p = this.#p }
  export const all = [o?.a, String(10n), x, 1_000, new A().p, /a/d.flags, /b/v.flags, await 5]`

for (const year of [2018, 2019, 2020, 2021, 2022, 2023, 2024, 2025, 'next']) {
  test(`es${year} keeps the syntax that it has, and no other`, async t => {
    const out = place(project(lazyApp(MODERN)), '--target', `es${year}`), features = Object.keys(FEATURES)
    assert.deepEqual(features.filter(text => holders(out, text).length), features.filter(text => year === 'next' || FEATURES[text] <= year))
    assertEdition(out, year === 'next' ? 'latest' : year)
    assert.deepEqual(plain((await launch(t, out).app.load()).all), [1, '10', 3, 1000, 1, 'd', 'v', 5])
  })
}

test('statements that need no lowering keep their text', () => {
  const [before, after] = ['const  a = ( 0x10 ) /* stays */ ;', "return   [ 'b' ,b ]"]
  const out = place(project(lazyApp(`export function f(o) { ${before} const b = o?.b; ${after} }`)))
  assert.deepEqual([before, after, 'o?.b'].map(text => holders(out, text).length), [1, 1, 0])
})

test('chunks share one copy of the helpers', () => {
  const chunk = 'export class A { #p = 1; get p() { return this.#p } }'
  const copies = names => holders(place(project({
    'app.js': `App({ load: () => [${names.map(name => `import('./${name}.js')`)}] })`, ...Object.fromEntries(names.map(name => [`${name}.js`, chunk])),
  })), 'private field').length
  assert.deepEqual([copies(['a']), copies(['a', 'b', 'c'])], [1, 1])
})

test('licence comments survive in and around lowered statements', () => {
  const out = place(project(lazyApp(`/*! before */ export const a = global?.a /*! after */
    export const b = global?.b ?? function () { /*! in a function */ return 1 }
    export const c = [/* @license in a list */ global?.c]
    export class A { /*! on a field */ x = 1; /** @preserve on a method */ #m() {
      //! on a line
    } static { /*! in a block */ } }`)))
  const comments = ['! before', '! after', '! in a function', '@license in a list', '! on a field', '@preserve on a method', '! on a line', '! in a block']
  assert.deepEqual(comments.filter(comment => holders(out, comment).length !== 1), [])
})

const SOURCE = `export let n = 0
export function go(o) {
  use('😀', o?.a?.b ?? probeChain(n)); probeAfter(n)
  n ??= probeWrite(1n)
  return o?.m(() => {
    probeNested(import.meta.url)
  })
}
export class A {
  #p = probeField(1)
  static { probeBlock(2) }
  m() { return this.#p + probeMethod(3) }
}
probeLast(4)
`

function locate(text, probe) {
  const lines = text.split('\n'), line = lines.findIndex(each => each.includes(probe))
  return [line, lines[line].indexOf(probe)]
}

for (const bundler of ['esbuild', 'rolldown']) {
  test(`maps from ${bundler} lead through lowered statements, column for column`, async () => {
    const out = place(await bundle(bundler, project(lazyApp(SOURCE)), scratch('dist'), { sourcemap: true }))
    assertEdition(out, 2018)
    for (const probe of SOURCE.match(/probe\w+/g)) {
      const [file] = holders(out, probe), entry = new SourceMap(JSON.parse(read(out, `${file}.map`))).findEntry(...locate(read(out, file), probe))
      assert.deepEqual([path.basename(entry.originalSource), entry.originalLine, entry.originalColumn], ['lazy.js', ...locate(SOURCE, probe)], probe)
    }
  })
}
