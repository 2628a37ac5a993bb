// Source maps stay right through hotcode, and `explain` reads them.
import assert from 'node:assert/strict'
import { SourceMap } from 'node:module'
import path from 'node:path'
import { test } from 'node:test'
import { BUNDLERS, bundle } from '../support/bundlers.mjs'
import { bulk, hotcode, thrownBy, train } from '../support/hotcode.mjs'
import { holders, launch, mentions, place, placeInPlace, project, read, refuses, scratch, succeeds } from '../support/index.mjs'

const SOURCES = {
  'app.js': `import { draw } from './node_modules/@acme/chart/index.js'
App({
  draw,
  cold() {
    use('微信😀', ${bulk('COLD')}); markCold(draw)
  },
  hot(x) {
    if (x) use('😀', ${bulk('ARM')})
    if (!x) return typeof markHot
  },
})
wx.markLast?.()
`,
  'node_modules/@acme/chart/index.js': `// A library.\nexport function draw() {\n  return markDraw(${bulk('DRAW')})\n}\n`,
}
const MARKS = { markHot: 'app.js', markLast: 'app.js', markCold: 'app.js', markDraw: 'node_modules/@acme/chart/index.js' }

function locate(text, mark) {
  const lines = text.split('\n'), line = lines.findIndex(each => each.includes(mark))
  return [line, lines[line].indexOf(mark)]
}

function assertMapped(dir, root, marks) {
  for (const mark of marks) {
    const [file] = holders(dir, mark), text = read(dir, file), position = locate(text, mark)
    const url = [...text.matchAll(/\/\/# sourceMappingURL=(\S+)/g)].at(-1)?.[1] ?? path.posix.basename(file) + '.map'
    const payload = JSON.parse(url.startsWith('data:') ? Buffer.from(url.split(',')[1], 'base64') : read(dir, path.posix.join(path.posix.dirname(file), url)))
    const entry = new SourceMap(payload).findEntry(...position)
    assert.deepEqual([entry.generatedLine, entry.generatedColumn], position, `no mapping starts at ${mark}`)
    assert.deepEqual([entry.originalLine, entry.originalColumn], locate(SOURCES[MARKS[mark]], mark), mark)
    assert.equal(path.resolve(dir, path.dirname(file), entry.originalSource), path.join(root, MARKS[mark]))
  }
}

async function built(bundler, sourcemap = true) {
  const root = project(SOURCES), dir = await bundle(bundler, root, scratch('dist'), { sourcemap })
  return { root, dir, profile: await train(dir, app => app.hot(0)) }
}

for (const [bundler, sourcemap] of [...BUNDLERS.map(name => [name, true]), ['esbuild', 'inline'], ['rolldown', 'hidden']]) {
  const { root, dir, profile } = await built(bundler, sourcemap)
  for (const command of ['slot', 'debug', 'remove', 'split']) {
    test(`${command}, then place, with maps from ${bundler} (${sourcemap})`, () => {
      const out = hotcode(command, dir, ...(command === 'slot' ? [] : ['--profile', profile]))
      const marks = Object.keys(MARKS).slice(0, command === 'remove' ? 2 : 4)
      assertMapped(out, root, marks)
      assertMapped(place(out), root, marks)
    })
  }
}

const idsOf = (t, out) => (({ app }) => [app.cold, () => app.hot(1), app.draw].map(cold => String(thrownBy(cold).id)))(launch(t, place(out)))

test('explain gives the original file, line and excerpt, before and after the directory is rewritten', async t => {
  const { dir, profile } = await built('esbuild'), ids = idsOf(t, hotcode('remove', dir, '--profile', profile))
  for (const step of [() => {}, () => succeeds(['hotcode', 'remove', dir, '--profile', profile]), () => placeInPlace(dir)]) {
    step()
    const [cold, arm, draw] = ids.map(id => succeeds(['hotcode', 'explain', id, dir]).output)
    mentions(cold, 'app.js:4:', 'cold()')
    mentions(arm, 'app.js:8:', 'ARM')
    mentions(draw, '@acme/chart/index.js:2:', 'function draw')
  }
})

test('explain reads a directory that --out wrote, and finds dist by itself', async t => {
  const { dir, profile } = await built('esbuild'), out = hotcode('remove', dir, '--profile', profile), [, id] = idsOf(t, out)
  mentions(succeeds(['hotcode', 'explain', id], { cwd: path.dirname(dir) }).output, 'app.js:8:')
  mentions(succeeds(['hotcode', 'explain', id, out]).output, 'app.js:8:')
})

test('without a map, explain gives the place in the chunk, and numbers are unique across chunks', async t => {
  const code = name => `\n\nexport function ${name}() { return ${bulk(name)} }`
  const dir = project({ 'app.js': `import { a } from './a.js'; import { b } from './b.js'; App({ a, b })`, 'a.js': code('a'), 'b.js': code('b') })
  const { app } = launch(t, place(hotcode('remove', dir, '--profile', await train(dir, () => {}))))
  for (const name of ['a', 'b']) mentions(succeeds(['hotcode', 'explain', String(thrownBy(app[name]).id), dir]).output, `${name}.js:3:`, `function ${name}`)
  refuses(dir, ['hotcode', 'explain', '4321', dir], '4321')
})

test('without a number, explain shows coverage by chunk and by npm package', async () => {
  const { dir, profile } = await built('esbuild')
  const share = (output, name) => Number(/(\d+)%/.exec(output.split('\n').find(line => line.includes(name)))[1])
  const cold = succeeds(['hotcode', 'explain', '--profile', profile, dir]).output
  const warm = succeeds(['hotcode', 'explain', '--profile', await train(dir, app => thrownBy(app.draw)), dir]).output
  assert.ok(share(cold, 'app.js') < 30 && share(cold, '@acme/chart') < 15, cold)
  assert.equal(share(warm, '@acme/chart'), 100)
})
