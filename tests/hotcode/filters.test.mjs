// --include and --exclude, over chunks and over the sources in their maps.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { bulk, hotcode, misses, train } from '../support/hotcode.mjs'
import { launch, place, project, read, refuses, scratch } from '../support/index.mjs'

const SOURCES = {
  'app.js': `import { chart } from './node_modules/chart/index.js'; import { util } from './src/util.js'
    App({ chart, util, own() { return ${bulk('OWN')} } })`,
  'src/util.js': `export function util() { return ${bulk('UTIL')} }`,
  'node_modules/chart/index.js': `export function chart() { return ${bulk('CHART')} }`,
}
const builds = {
  chunks: project({ ...SOURCES, 'app.js': SOURCES['app.js'].replace('node_modules', 'vendor'), 'vendor/chart/index.js': SOURCES['node_modules/chart/index.js'] }),
  sources: await bundle('esbuild', project(SOURCES), scratch('dist'), { sourcemap: true }),
}
const CASES = {
  chunks: [
    [[], ['own', 'util', 'chart']],
    [['--include', 'vendor/**'], ['chart']],
    [['--include', 'vendor/**', '--include', 'app.js'], ['own', 'chart']],
    [['--exclude', 'src/*.js'], ['own', 'chart']],
    [['--include', '**/*.js', '--exclude', 'app.js', '--exclude', 'util.js'], ['chart']],
  ],
  sources: [
    [['--include', 'node_modules/**'], ['chart']],
    [['--include', '**/node_modules/chart/**'], ['chart']],
    [['--exclude', 'src/**'], ['own', 'chart']],
    [['--include', 'app.js', '--exclude', 'node_modules/**'], ['own', 'util']],
  ],
}

/** The functions that report a miss when they are called at once. */
function touched(t, out) {
  const host = launch(t, place(out), { failDownload: true })
  return ['own', 'util', 'chart'].filter(name => {
    const before = misses(host).length
    try {
      host.app[name]()
    } catch (error) {
      assert.equal(error.name, 'HotcodeError')
    }
    return misses(host).length > before
  })
}

for (const [kind, dir] of Object.entries(builds)) {
  const profile = await train(dir, () => {})
  for (const [flags, expected] of CASES[kind]) {
    for (const command of ['remove', 'debug', 'split']) {
      test(`${command} ${flags.join(' ')} over ${kind}`, t => assert.deepEqual(touched(t, hotcode(command, dir, '--profile', profile, ...flags)), expected))
    }

    test(`what slot ${flags.join(' ')} did not probe is never cold, over ${kind}`, async t => {
      assert.deepEqual(touched(t, hotcode('remove', dir, '--profile', await train(dir, () => {}, ...flags))), expected)
    })
  }
}

test('an excluded chunk keeps its bytes', async () => {
  const dir = builds.chunks, profile = await train(dir, () => {})
  for (const [command, ...flags] of [['slot'], ['remove', '--profile', profile], ['split', '--profile', profile]]) {
    assert.equal(read(hotcode(command, dir, ...flags, '--exclude', 'src/**'), 'src/util.js'), SOURCES['src/util.js'])
  }
})

test('a glob that is malformed or matches nothing is refused', () => {
  for (const flags of [['--exclude', 'scr/**'], ['--include', 'scr/**'], ['--include', 'src/[']]) {
    refuses(builds.sources, ['hotcode', 'slot', builds.sources, ...flags], flags[1])
  }
})
