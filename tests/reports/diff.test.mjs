// `vpt diff` compares two outputs of --json.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { growing } from '../support/growing.mjs'
import { saved } from '../support/hotcode.mjs'
import { appJson, heavyApp, mentions, project, succeeds, unit, vpt } from '../support/index.mjs'
import { gallery, photo, png } from '../support/pictures.mjs'

const printed = dir => vpt(['place', dir, '--dry-run', '--json']).stdout
const diff = (dirs, ...flags) => vpt(['diff', ...dirs.map(dir => saved(printed(dir))), ...flags])

const script = bytes => `exports.own = '${'x'.repeat(bytes)}'`
const app = (scripts, ofMain = Object.keys(scripts)) => project({
  ...appJson({ subPackages: [{ root: 'shop', pages: ['p'] }] }), ...scripts, 'app.js': `App({ all: [${ofMain.map(name => `require(${JSON.stringify(`./${name}`)})`)}] })`,
  ...unit('shop/p', `Page({ all: [${Object.keys(scripts).map(name => `require(${JSON.stringify(`../${name}`)})`)}] })`),
})

test('it names each package, and the files that grew, came, went and moved', () => {
  const same = { 'steady.js': script(9000), 'leaver.js': script(3000) }
  const { stdout } = diff([
    app({ ...same, 'grower.js': script(20_000), 'old.js': script(500) }),
    app({ ...same, 'grower.js': script(80_000), 'new.js': script(700) }, ['steady.js', 'grower.js', 'new.js']),
  ])
  mentions(stdout, /main +[\d,]+ +[\d,]+ +\+57,/, /shop +\d+ +3,/, /grower\.js +20,016 +80,016 +\+60,000/, /new\.js +- +716/, /old\.js +516 +- +-516/, /leaver\.js +main +shop/)
  assert.doesNotMatch(stdout, /steady/)
})

test('--max-growth sees growth that moves hide', () => {
  const pair = [growing(500_000), growing(700_000)]
  assert.deepEqual(['199000', '201000'].map(bytes => diff(pair, '--max-growth', bytes).status), [1, 0])
  mentions(diff(pair, '--max-growth', '0').output, /has grown by (199|200),\d{3} bytes/, /app\.js +500,\d+ +700,\d+ +\+200,000/, /pages\/p7\/index\.js +main +pages\/p7/)
  assert.equal(diff(pair.toReversed(), '--max-growth', '0').status, 0)
})

test('--max-growth sees growth that shrunk images hide', () => {
  const images = { 'a.png': png(photo(1, 300, 300)) }
  mentions(diff([gallery(images, heavyApp(1_200_000)), gallery(images, heavyApp(1_300_000))]).stdout, '(+100,000)')
})

test('a chunk with a new hash is the same file', () => {
  const { stdout } = diff([app({ 'vendor-B4x9Kq2a.js': script(5000) }), app({ 'vendor-Zt7mQ1cD.js': script(6000) })])
  mentions(stdout, /vendor-\*\.js +5,016 +6,016/)
})

test('in Markdown, a name stays text', { skip: process.platform === 'win32' && 'Windows allows no such names' }, () => {
  const { stdout } = diff([app({}), app({ 'a|b.js': script(300), '`<img src=x>`.js': script(200), '[c](d)_e_.js': script(100) })], '--markdown')
  mentions(stdout, '| `a\\|b.js` |', '| `` `<img src=x>`.js `` |', '| `[c](d)_e_.js` |')
})

test('it reads what PowerShell saves, and a plan that is over the limit', () => {
  const [small, large] = [printed(project(heavyApp(1000))), printed(project(heavyApp(2_201_000)))]
  const asUtf16 = text => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')
  mentions(succeeds(['diff', saved(asUtf16(small)), saved(`\uFEFF${large}`)]).stdout, '(+2,200,000)')
})

test('what is not a whole plan is refused by name', () => {
  const good = saved(printed(app({})))
  for (const content of ['', '> vpt place\n{}', printed(project({ 'app.js': 'App({' }))]) {
    const bad = saved(content), { status, stderr } = vpt(['diff', good, bad])
    assert.equal(status, 1)
    mentions(stderr, bad, '--json')
  }
})
