// A module of the app's is divided where packages need different declarations of it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { SourceMap } from 'node:module'
import { describe, test } from 'node:test'
import { BUDGET, PAGE, appJson, holders, homesOf, launch, mentions, packages, place, plain, project, projectFile, read, scratch, scripts, shipped, succeeds, tree, unit } from '../support/index.mjs'

const SMALLEST = ['--main-budget', '0']
const TRANSPILED = projectFile({ es6: true })

const text = (mark, bytes = 5_000) => `'${mark}${'x'.repeat(bytes)}'`
/** A function that gives `mark`, and that weighs something. */
const heavy = (mark, bytes) => `(n = 0) => ${text(mark, bytes)}.slice(0, ${mark.length} + n)`

const app = (files, roots = ['shop'], more = {}) => project({
  ...appJson({ subPackages: roots.map(root => ({ root, pages: ['p'] })), ...more }),
  'app.js': 'App({})',
  ...files,
})
const shop = (head, value, root = 'shop') => unit(`${root}/p`, `${head}\nPage({ get: () => ${value} })`)
const valueOf = async (host, route = 'shop/p') => plain((await host.openPage(route)).get())
const planOf = (dir, ...flags) => JSON.parse(succeeds(['place', dir, '--dry-run', '--json', ...flags]).stdout)

const EXPORTS = {
  'export': `export const small = 1\nexport const large = ${heavy('LARGE')}`,
  'an export list': `const small = 1, big = ${heavy('LARGE')}\nexport { small, big as large, }`,
  'module.exports': `const large = ${heavy('LARGE')}\nmodule.exports = { large, small: 1 }`,
  'a sequence': `exports.large = ${heavy('LARGE')}, function () {}(), exports.small = 1`,
  "TypeScript's CommonJS": `Object.defineProperty(exports, '__esModule', { value: true })
    exports.large = exports.small = void 0\nexports.small = 1\nexports.large = ${heavy('LARGE')}\nexports.next = () => exports.small + 1`,
  'import with module.exports': `import { one } from './one'\nmodule.exports = { small: one, large: ${heavy('LARGE')} }`,
}
const IMPORTS = {
  'a name': [`import { large as it, small } from '../lib'`, '[it(), small]'],
  'a namespace': [`import * as lib from '../lib'`, '[lib.large(), lib.small]'],
  'an alias': [`var lib = require('../lib'), other = 1`, '[lib.large(), lib.small]'],
  'a pattern': [`const { large, small } = require('../lib')`, '[large(), small]'],
  'a call': ['', `{ let before = 1\nrequire('../lib').large()\nreturn [require('../lib').large(), before] }`],
  'a barrel': [`import { big, small } from '../barrel'`, '[big(), small]'],
}
for (const [kind, lib] of Object.entries(EXPORTS)) {
  test(`of a module with ${kind}, a subpackage gets what it alone uses, however it is imported`, async t => {
    const roots = Object.keys(IMPORTS).map((_, index) => `s${index}`).slice(0, lib.includes('export ') ? undefined : -1)
    const dir = app({
      ...TRANSPILED, 'lib.js': lib, 'one.js': 'export const one = 1', 'barrel.js': `export * from './lib'\nexport { large as big } from './lib'`,
      [`${PAGE}.js`]: `import { small } from '../../lib'\nPage({ get: () => small })`,
      ...Object.assign({}, ...roots.map((root, index) => shop(...Object.values(IMPORTS)[index], root))),
    }, roots)
    const out = place(dir, ...SMALLEST), host = launch(t, out)
    assert.equal(await valueOf(host, PAGE), 1)
    for (const root of roots) assert.deepEqual(await valueOf(host, `${root}/p`), ['LARGE', 1], root)
    assert.deepEqual(homesOf(out, 'LARGE'), roots)
  })
}

describe('what stays in main', () => {
  const STAYING = {
    'a call': `const made = String(${text('LARGE')}), large = () => made.slice(0, 5)`,
    'a copy of what changes': `let end = 5\nconst held = [end, ${text('LARGE')}], large = () => held[1].slice(0, held[0])\nend = 1`,
    'a read of a property': `const sizes = { end: 5 }, held = [sizes.end, ${text('LARGE')}], large = () => held[1].slice(0, held[0])\nsizes.end = 1`,
    'a spread': `const ends = [5], held = [...ends, ${text('LARGE')}], large = () => held[1].slice(0, held[0])\nends[0] = 1`,
    'an import that changes': `import { end, shorten } from './end'\nconst held = [end, ${text('LARGE')}], large = () => held[1].slice(0, held[0])\nshorten()`,
    'a static block': `class Held { static { this.text = ${text('LARGE')} } }\nconst large = () => Held.text.slice(0, 5)`,
    'a variable that is declared twice': `var held = 'no'\nvar held = ${text('LARGE')}\nconst large = () => held.slice(0, 5)`,
    'what the top level uses': `const held = [${text('LARGE')}], large = () => held[0].slice(0, held[1])\nheld.push(5)`,
  }
  for (const [kind, code] of Object.entries(STAYING)) {
    test(kind, async t => {
      const out = place(app({
        'lib.js': `${code}\nexport { large }`, 'end.js': 'export let end = 5\nexport function shorten() { end = 1 }',
        'app.js': `import './lib'\nApp({})`, ...shop(`import { large } from '../lib'`, 'large()'),
      }), ...SMALLEST)
      assert.deepEqual([await valueOf(launch(t, out)), homesOf(out, 'LARGE')], ['LARGE', ['']])
    })
  }

  const ESCAPES = {
    'is handed on': [`const lib = require('./lib')\nApp({ all: () => lib })`, /app\.js:2:\d+ may use any/],
    'is `this` of a call': [`const lib = require('./lib')\nApp({ all: () => lib.self() })`, /app\.js:2:\d+ may use any/],
    'is written to': [`const lib = require('./lib')\nlib.small = 2\nApp({ all: () => require(String('./lib')) })`, /stays/],
    'is exported by a barrel that is handed on': [`import * as barrel from './barrel'\nApp({ all: () => barrel })`, /main/],
    'is the result of import()': [`import './lib'\nApp({ all: () => import('./lib') })`, /main/],
    'may be the result of a computed import()': [`import './lib'\nconst name = 'lib.js'\nApp({ all: () => import('./' + name) })`, /main/],
  }
  for (const [kind, [code, reason]] of Object.entries(ESCAPES)) {
    test(`all of a module whose namespace ${kind}`, async t => {
      const out = place(app({
        ...TRANSPILED, 'lib.js': `${EXPORTS.export}\nexport function self() { return this }`, 'barrel.js': `export * from './lib'`,
        'app.js': code, ...shop(`import { large } from '../lib'`, 'large()'),
      }), ...SMALLEST)
      const all = await launch(t, out).app.all()
      assert.deepEqual([Object.keys(all).sort(), all.large()], [['large', 'self', 'small'], 'LARGE'])
      mentions(succeeds(['why', 'lib.js', out]).stdout, reason)
    })
  }

  test('all of a module that keepInMain names', () => {
    const dir = app({ 'lib.js': EXPORTS.export, 'vpt.config.json': '{ "keepInMain": ["lib.js"] }', 'app.js': `import './lib'\nApp({})`, ...shop(`import { large } from '../lib'`, 'large()') })
    assert.deepEqual(holders(place(dir, ...SMALLEST), 'LARGE'), ['lib.js'])
  })
})

test('a declaration takes along the modules that only it uses, unless they have an effect', async t => {
  const out = place(app({
    'lib.js': `import table from './table.js'\nimport data from './data.json' with { type: 'json' }\nimport { loud } from './loud.js'\nimport list from './list.cjs'
      export const small = 1\nexport const all = () => [table.text, data.text, loud.text, list[0]].map(text => text.slice(0, 4))`,
    'table.js': `export default { text: ${text('TABLE')} }`, 'data.json': JSON.stringify({ text: `DATA${'x'.repeat(5000)}` }), 'list.cjs': `module.exports = [${text('LIST')}]`,
    'loud.js': `export const loud = { text: ${text('LOUD')} }\nwx.loud = loud`,
    'app.js': `import { small } from './lib.js'\nApp({ small, wasLoud: Boolean(wx.loud) })`, ...shop(`import { all } from '../lib.js'`, 'all()'),
  }))
  const host = launch(t, out)
  assert.deepEqual([host.app.wasLoud, await valueOf(host)], [true, ['TABL', 'DATA', 'LOUD', 'LIST']])
  assert.deepEqual(['TABLE', 'DATA', 'LIST', 'LOUD'].map(mark => homesOf(out, mark)), [['shop'], ['shop'], ['shop'], ['']])
})

test('a part reads and writes the variables that stay, in every form', async t => {
  const out = place(app({
    'lib.js': `export let count = 0, named\nconst fixed = 1\nlet call = function () { return this === undefined }\nexport const reset = () => [fixed, call = call]
      export function use() {
        count++; ({ count } = { count: count + 10 }); for (count of [count + 100]);
        named = () => {}
        call()
        try { fixed = 2 } catch (error) { return [{ count }, named.name, call(), typeof count, error.name, (${heavy('LARGE')})()] }
      }`,
    'app.js': `import { count, named, reset } from './lib.js'\nApp({ now: () => [count, typeof named], reset })`, ...shop(`import { use } from '../lib.js'`, 'use()'),
  }))
  const host = launch(t, out)
  assert.deepEqual(await valueOf(host), [{ count: 111 }, 'named', true, 'number', 'TypeError', 'LARGE'])
  assert.deepEqual([plain(host.app.now()), homesOf(out, 'LARGE')], [[111, 'function'], ['shop']])
})

test('sloppy code stays sloppy, and strict code strict, even with no export left', async t => {
  const mode = mark => `function () { return [typeof this, (${heavy(mark)})()] }`
  const out = place(app({
    'sloppy.js': `leaked = 1\nexports.mode = ${mode('SLOPPY')}`, 'strict.js': `'use strict'\nwx.ran = 1\nexports.mode = ${mode('STRICT')}`,
    'app.js': `import './sloppy.js'\nimport './strict.js'\nApp({})`,
    ...shop(`const { mode: sloppy } = require('../sloppy.js'), { mode: strict } = require('../strict.js')`, '[sloppy(), strict(), leaked]'),
  }))
  assert.deepEqual(await valueOf(launch(t, out)), [['object', 'SLOPPY'], ['undefined', 'STRICT'], 1])
  assert.deepEqual([homesOf(out, 'SLOPPY'), homesOf(out, 'STRICT')], [['shop'], ['shop']])
})

test('a part of a script that the tools pass over is spared too, whatever its own size and name', async t => {
  const out = place(app({
    ...projectFile({ es6: true, minified: true, babelSetting: { ignore: ['named.js'] } }),
    'huge.js': `exports.filler = String(${text('FILLER', 1_100_000)})\nexports.mode = function () { return [typeof this, ${text('HUGE', 1_100_000)}] }`,
    'named.js': `function longName() { return ${text('NAMED')} }\nexports.name = () => longName.name\nwx.ran = 1`,
    'app.js': `require('./huge'); require('./named'); App({})`, ...shop(`const { mode } = require('../huge'), { name } = require('../named')`, '[mode()[0], name()]'),
  }))
  assert.deepEqual([await valueOf(launch(t, out)), homesOf(out, 'HUGE'), homesOf(out, 'NAMED')], [['object', 'longName'], ['shop'], ['shop']])
})

describe('only where it gains', () => {
  const MAIN = { ...TRANSPILED, 'app.js': `import { small } from './lib'\nApp({ small })` }
  const user = root => shop(`import { large } from '../lib'`, 'large()', root)
  const hasParts = out => scripts(out).some(file => file.includes('.part'))

  test('a small declaration stays', () => {
    assert.equal(hasParts(place(app({ ...MAIN, 'lib.js': `export const small = 1, large = ${heavy('LARGE', 500)}`, ...user() }), ...SMALLEST)), false)
  })

  test('with room, nothing is copied and nothing unused goes', () => {
    const dir = app({ ...MAIN, 'lib.js': `${EXPORTS.export}\nexport const unused = ${heavy('UNUSED')}`, ...user('shop'), ...user('user') }, ['shop', 'user'])
    assert.deepEqual([hasParts(place(dir)), homesOf(place(dir), 'UNUSED')], [false, ['']])
    const out = place(dir, ...SMALLEST)
    assert.deepEqual([homesOf(out, 'LARGE'), homesOf(out, 'UNUSED')], [['shop', 'user'], []])
    mentions(succeeds(['why', 'unused', out]).stdout, 'unused of lib.js does not ship')
  })

  test('unused code does not hold back a part', () => {
    assert.deepEqual(homesOf(place(app({ ...MAIN, 'lib.js': `${EXPORTS.export}\nexport const unused = () => large()`, ...user() })), 'LARGE'), ['shop'])
  })

  test('a subpackage takes as much as fits', async t => {
    const out = place(app({
      ...MAIN, 'lib.js': `export const small = 1, large = ${heavy('LARGE', 300_000)}, medium = ${heavy('MEDIUM', 100_000)}`,
      ...shop(`const { large, medium } = require('../lib')\nwx.own = ${text('', 1_700_000)}`, '[large(), medium()]'),
    }), ...SMALLEST)
    assert.deepEqual([await valueOf(launch(t, out)), homesOf(out, 'LARGE'), homesOf(out, 'MEDIUM')], [['LARGE', 'MEDIUM'], [''], ['shop']])
    assert.ok(packages(out).bytes.get('shop') <= BUDGET)
  })

  test('a part that a preload rule has no room for is put back', () => {
    const roots = ['shop', 'other'], preloadRule = { [PAGE]: { packages: roots } }
    const dir = app({ ...MAIN, 'lib.js': `export const small = 1, large = ${heavy('LARGE', 300_000)}`, ...user(), ...unit('other/p', `Page({ v: ${text('', 1_700_000)} })`) }, roots, { preloadRule })
    assert.deepEqual(holders(place(dir), 'LARGE'), ['lib.js'])
  })
})

test('a part goes with a page that moves, into lazy code, and into an independent subpackage', async t => {
  const out = place(project({
    ...appJson({ pages: [PAGE, 'pages/far/index'], subPackages: [{ root: 'solo', pages: ['p'], independent: true }] }),
    'lib.js': `export const small = 1, far = ${heavy('FAR')}, later = ${heavy('LATER')}, alone = ${heavy('ALONE')}`,
    'app.js': `import { small } from './lib.js'\nApp({ small, load: () => import('./lazy.js') })`, 'lazy.js': `import { later } from './lib.js'\nexport default later()`,
    ...unit('pages/far/index', `import { far } from '../../lib.js'\nPage({ get: far })`), ...shop(`import { alone } from '../lib.js'`, 'alone()', 'solo'),
  }), ...SMALLEST)
  const host = launch(t, out)
  assert.deepEqual([await valueOf(host, 'pages/far/index'), (await host.app.load()).default], ['FAR', 'LATER'])
  assert.equal(await valueOf(launch(t, out, { startsAlone: true }), 'solo/p'), 'ALONE')
  assert.match(['FAR', 'LATER', 'ALONE'].map(mark => homesOf(out, mark)).join(' '), /^pages\/far sub\/\w+ solo$/)
})

describe('what is told', () => {
  const source = [`export const small: number = 1`, `interface Shape { n: number }`, `export function areas(): string {`, `  return ${text('AREAS')}`, `}`].join('\r\n')
  const typed = () => app({
    ...projectFile({ es6: true, minified: true, useCompilerPlugins: ['typescript'] }), '工具/words.ts': `\ufeff${source}`,
    'app.js': `import { small } from './工具/words'\nApp({ small })`, ...shop(`import { areas } from '../工具/words'\n\nconst mark = 'USER'`, '[areas().length, mark]'),
  })

  test('source maps lead to the lines that the user wrote', async t => {
    const out = place(typed())
    assert.deepEqual(await valueOf(launch(t, out)), [5005, 'USER'])
    const origin = mark => {
      const [file] = holders(out, mark), lines = read(out, file).split('\n'), line = lines.findIndex(text => text.includes(mark))
      const { originalSource, originalLine } = new SourceMap(JSON.parse(read(out, `${file}.map`))).findEntry(line, lines[line].indexOf(mark))
      return `${originalSource}:${originalLine + 1}`
    }
    assert.match(origin('AREAS'), /^(\.\.\/){4}工具\/words\.ts:4$/)
    assert.equal(origin('USER'), 'p.js:3')
  })

  test("a part's map has its own lines of the source, at their places", () => {
    const lib = `export const small = 1\r\n// 说明\r\n\r\nexport const large = ${heavy('LARGE')}\r\nexport const other = 2`
    const out = place(app({ ...TRANSPILED, 'lib.js': lib, 'app.js': `import { small, other } from './lib'\nApp({ small, other })`, ...shop(`import { large } from '../lib'`, 'large()') }))
    const { sourcesContent: [content] } = JSON.parse(read(out, `${holders(out, 'LARGE')[0]}.map`))
    assert.deepEqual([content.split('\n')[3], content.includes('other')], [lib.split('\n')[3], false])
  })

  test('the summary, why, --json and the report name the part', () => {
    const dir = typed(), out = scratch(), report = scratch('size.html')
    mentions(succeeds(['place', dir, '--out', out, '--report', report]).stdout, /Divided.*\n.*工具\/words\.ts.* in 1 part/)
    for (const name of ['areas', '工具/words.ts']) mentions(succeeds(['why', name, out]).stdout, 'A part of 工具/words.ts lies in shop', 'that has areas')
    mentions(fs.readFileSync(report, 'utf8'), 'that has areas')
    const { packages: [, { files }], divided } = planOf(dir), { input, part } = files.find(file => file.part)
    assert.deepEqual([input, part.map(({ name, kind }) => [name, kind])], ['工具/words.ts', [['areas', 'declaration']]])
    assert.deepEqual(divided.map(({ path, parts }) => [path, parts]), [['工具/words.ts', 1]])
  })

  test('a warning about code that has moved has its place in the source', () => {
    const dir = app({
      ...TRANSPILED, 'lib.js': `export const small = 1\nexport const large = () => [${text('LARGE')},\n  require('./absent')]`,
      'app.js': `import './lib'\nApp({})`, ...shop(`import { large } from '../lib'`, 'large'),
    })
    const { diagnostics, divided } = planOf(dir)
    assert.deepEqual([divided.length, diagnostics.map(({ file, line, column }) => [file, line, column])], [1, [['lib.js', 3, 11]]])
  })

  test('in place, a second run changes nothing, and restore gives back every byte', () => {
    const dir = typed(), before = tree(dir), run = () => succeeds(['place', dir, '--in-place']) && shipped(dir)
    assert.deepEqual(run(), run())
    assert.deepEqual(homesOf(dir, 'AREAS'), ['shop'])
    succeeds(['restore', dir])
    assert.deepEqual(tree(dir), before)
  })
})
