// For split, a profile outlives the build that it was recorded on.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { bulk, bulkText, hotcode, misses, train } from '../support/hotcode.mjs'
import { ROOT, homeOf, launch, mentions, packages, place, plain, project, refuses, scratch, succeeds } from '../support/index.mjs'

const LODASH = JSON.stringify(path.join(ROOT, 'node_modules/lodash-es/lodash.js'))
const sources = own => ({
  'app.js': `import { ready } from 'vpt:runtime'; import _ from ${LODASH}
    ${own}
    App({ ready, own, hot: () => _.chunk(_.uniq([1, 2, 2, 3]), 2), cold: () => _.kebabCase(_.merge({ a: 'x' }, { a: 'coldPath' }).a) })`,
})
const mainBytes = dir => packages(place(dir)).bytes.get('')

test('after an edit to the app, 95% of the saving remains, and trained paths need no download', async t => {
  // Enough new names, used often enough, to change the names that the minifier gives the library.
  const added = Array.from({ length: 60 }, (_, i) => `function zz${i}(q) { return q > 0 ? zz${i}(q - 1) + zz${(i + 1) % 60}(q - 2) : 'QZXJ'.length }`).join('\n')
  const [old, edited] = await Promise.all(['const own = 0', `${added}\nconst own = zz0`].map(own => bundle('esbuild', project(sources(own)), scratch('dist'), { external: ['vpt:runtime'] })))
  const profile = await train(old, app => app.hot())
  const [before, after] = [old, edited].map(dir => hotcode('split', dir, '--profile', profile))
  const savings = [mainBytes(old) - mainBytes(before), mainBytes(edited) - mainBytes(after)]
  assert.ok(savings[0] > 5000 && savings[1] >= 0.95 * savings[0], `saved ${savings}`)

  const host = launch(t, place(after))
  assert.deepEqual([plain(host.app.hot()), host.app.own(1), misses(host)], [[[1, 2], [3]], 8, []])
  await host.app.ready()
  assert.equal(host.app.cold(), 'cold-path')
  refuses(edited, ['hotcode', 'remove', edited, '--profile', profile], 'app.js')
})

const method = (name, mark, local = 'x') => `${name}(${local}) { return ${local} ?? ${bulk(mark)} }`
const app = (...methods) => project({ 'app.js': `App({ ${methods} }); export {}` })
const moved = (out, marks) => (placed => marks.filter(mark => homeOf(placed, mark) !== ''))(place(out))

test('names and positions do not count; what is new or edited is hot; the share that matched is reported', async () => {
  const profile = await train(app(method('a', 'HOT'), method('b', 'SAME'), method('c', 'OLD')), app => app.a())
  const next = app(method('d', 'NEW'), method('c', 'EDITED'), method('b', 'SAME', 'renamed'), method('a', 'HOT', 'y')), out = scratch()
  mentions(succeeds(['hotcode', 'split', next, '--profile', profile, '--out', out]).output, /match.*\b[45]\d(\.\d)?%|\b[45]\d(\.\d)?%.*match/)
  assert.deepEqual(moved(out, ['HOT', 'SAME', 'EDITED', 'NEW']), ['SAME'])
})

test('of two functions with one fingerprint, the hot one is never moved', async t => {
  const twin = `x => x ?? ${bulk('TWIN')}`
  const build = order => project({ 'app.js': `const ${[...order].map(name => `${name} = ${twin}`)}; App({ a, b }); export {}` })
  const profile = await train(build('ab'), app => app.a())
  assert.equal(launch(t, place(hotcode('split', build('ba'), '--profile', profile))).app.a(), bulkText('TWIN'))
})

test('a chunk whose hashed name has changed still matches', async () => {
  const build = name => project({ 'app.js': `import { o } from './${name}'; App(o)`, [name]: `export const o = { ${[method('a', 'HOT'), method('b', 'COLD')]} }` })
  const profile = await train(build('lib-1a2b.js'), app => app.a())
  assert.deepEqual(moved(hotcode('split', build('lib-9f8e.js'), '--profile', profile), ['HOT', 'COLD']), ['COLD'])
})

test('a miss on the later build goes back into the earlier profile', async t => {
  const methods = [method('a', 'HOT'), method('b', 'MISSED'), method('c', 'COLD')]
  const profile = await train(app(...methods), app => app.a()), next = app(method('d', 'NEW'), ...methods)
  const host = launch(t, place(hotcode('split', next, '--profile', profile)))
  assert.throws(host.app.b, { name: 'HotcodeError' })
  succeeds(['hotcode', 'collect', '--profile', profile, '--build', next], { input: misses(host)[0].record })
  assert.deepEqual(moved(hotcode('split', next, '--profile', profile), ['HOT', 'MISSED', 'COLD', 'NEW']), ['COLD'])
})
