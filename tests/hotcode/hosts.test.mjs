// Hotcode in builds of other shapes: CommonJS, games, import cycles, and chunks that hide the host's names.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { HURRY, bulk, bulkText, collect, consoleText, hotcode, misses, runCommonJs, thrownBy, train } from '../support/hotcode.mjs'
import { holders, launch, place, project, scratch, write } from '../support/index.mjs'

function bare(files) {
  const dir = scratch('dist')
  write(dir, files)
  return dir
}

test('a CommonJS bundle with no app.json trains under Node, which still exits', () => {
  const dir = bare({ 'bundle.js': `#!/usr/bin/env node\n'use strict'\nif (process.argv[2]) console.log(${bulk('COLD')})\nconsole.log(typeof function () { return this }()) // no newline` })
  const node = (built, ...args) => spawnSync(process.execPath, [path.join(built, 'bundle.js'), ...args], { encoding: 'utf8', timeout: 60_000 })
  const training = node(hotcode('slot', dir))
  assert.deepEqual([training.status, training.stdout.split('\n')[0]], [0, 'undefined'])
  const removed = hotcode('remove', dir, '--profile', collect(training.stdout))
  assert.equal(node(removed).stdout, 'undefined\n')
  assert.match(node(removed, 'cold').stderr, /HotcodeError/)
})

test("a Mini Game's game.js reports from wx.onHide", t => {
  const dir = bare({
    'game.json': '{}',
    'game.js': `const engine = require('./js/engine.js'); exports.play = level => engine[level]()`,
    'js/engine.js': `module.exports = { easy() { return ${bulk('EASY')} }, hard() { return ${bulk('HARD')} } }`,
  })
  const onHide = [], training = runCommonJs(t, hotcode('slot', dir), 'game.js', { wx: { onHide: listener => onHide.push(listener) } })
  training.exports.play('easy')
  onHide.forEach(listener => listener())
  const game = runCommonJs(t, hotcode('remove', dir, '--profile', collect(consoleText(training))), 'game.js')
  assert.equal(game.exports.play('easy'), bulkText('EASY'))
  assert.throws(() => game.exports.play('hard'), { name: 'HotcodeError' })
})

// b.js runs first, and calls into a.js before any of a.js has run.
const CYCLE = {
  'app.js': `import './a.js'; import { early } from './b.js'; App({ early })`,
  'a.js': `import './b.js'; export function hot(x) { return x ? cold() : [0].map(() => ${bulk('HOT')})[0] } function cold() { return ${bulk('COLD')} }`,
  'b.js': `import { hot } from './a.js'; export const early = new Promise(resolve => resolve(hot(wx.isCold)))`,
}

for (const [command, expected] of [['remove', 'HotcodeError'], ['debug', bulkText('COLD')], ['split', 'HotcodeError']]) {
  test(`${command}: a hoisted function that a cycle calls before its chunk has run`, async t => {
    const dir = project(CYCLE), profile = await train(dir, async app => assert.equal(await app.early, bulkText('HOT')))
    const placed = place(hotcode(command, dir, '--profile', profile))
    const [hot, cold] = [false, true].map(isCold => launch(t, placed, { globals: { wx: { isCold } } }))
    const result = await cold.app.early.catch(error => error.name)
    assert.deepEqual([await hot.app.early, misses(hot)], [bulkText('HOT'), []])
    // Split may leave a function in place.
    if (command === 'split' && holders(placed, 'COLD').includes('a.js')) return assert.equal(result, bulkText('COLD'))
    assert.equal(result, expected)
    assert.ok(misses(cold).length > 0)
  })
}

const HIDDEN = ['wx', 'console', 'Error', 'Symbol', 'Uint8Array', 'Date', 'Math', 'Reflect', 'Object', 'Promise', 'setInterval', 'setTimeout', 'global', 'undefined']

for (const [form, declare] of Object.entries({
  constants: names => `const ${names.map(name => `${name} = 'own'`)}; export {}`,
  imports: names => `import { ${names.map(name => `own as ${name}`)} } from './own.js'`,
  'CommonJS variables': names => `var ${names.map(name => `${name} = 'own'`)}; exports.a = 1`,
  'constants, with globalThis': names => `const globalThis = 0, ${names.map(name => `${name} = 'own'`)}; export {}`,
})) {
  for (const command of ['remove', 'debug', 'split']) {
    test(`${command}: a chunk that declares the host's names as ${form}`, async t => {
      const dir = project({
        'own.js': `export const own = 'own'`,
        'app.js': `${declare(HIDDEN)}\nApp({ hot: () => [${HIDDEN}].join(), cold() { return ${bulk('COLD')} + Error } })`,
      })
      const own = HIDDEN.map(() => 'own').join(), profile = await train(dir, app => assert.equal(app.hot(), own))
      const host = launch(t, place(hotcode(command, dir, '--profile', profile)), { prelude: HURRY })
      assert.equal(host.app.hot(), own)
      if (command === 'remove') assert.equal(thrownBy(host.app.cold).name, 'HotcodeError')
      else assert.equal(await host.idle().then(host.app.cold), bulkText('COLD') + 'own')
      assert.equal(misses(host).length, command === 'split' ? 0 : 1)
    })
  }
}

test('a path that only another host takes is a loud miss', async t => {
  const dir = project({ 'app.js': `App({ size() { return wx.getWindowInfo ? ${bulk('NATIVE')} : 0 } })` })
  const placed = place(hotcode('remove', dir, '--profile', await train(dir, app => app.size())))
  assert.throws(launch(t, placed, { globals: { wx: { getWindowInfo() {} } } }).app.size, { name: 'HotcodeError' })
})
