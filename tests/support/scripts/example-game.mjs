// `npm run example:game`: builds fixtures/example-game, trains it on its first level, splits it, and plays it on the host model.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { createFakeGl } from '../../../benches/workloads/src/lib/fake-gl.js'
import { ROOT } from '../binary.mjs'
import { play } from '../game.mjs'
import { collect, consoleText } from '../hotcode.mjs'
import { files } from '../inspect.mjs'
import { installVpt, linkPackages } from '../install.mjs'
import { build } from './steps.mjs'

const dir = path.join(ROOT, 'target', 'example-game'), dist = path.join(dir, 'dist')

function buildWith(hotcode) {
  fs.writeFileSync(path.join(dir, 'vpt.config.json'), JSON.stringify({ hotcode }))
  const { status, stdout, stderr } = spawnSync(process.execPath, ['node_modules/vite/bin/vite.js', 'build'], { cwd: dir, encoding: 'utf8' })
  assert.equal(status, 0, stdout + stderr)
}

/** Plays until `touches` are used up. Returns the GL calls, what the game showed last, its console, and its sizes. */
async function playFor(touches) {
  const { gl, canvas, calls } = createFakeGl(), listeners = {}
  const wx = {
    createCanvas: () => ({ ...canvas, getContext: () => gl }),
    onTouchStart: listener => (listeners.touch = listener),
    showToast: ({ title }) => (listeners.toast = title),
  }
  const game = play(dist, { wx, globals: { requestAnimationFrame: run => (listeners.frame = run), setInterval() {} } })
  for (let touch = 0; touch < touches; touch++) {
    await game.idle()
    listeners.touch({ touches: [{ clientX: canvas.width }] })
    listeners.frame()
  }
  await new Promise(setImmediate)
  game.hide()
  game.close()
  const kB = test => Math.round(files(dist).filter(file => !/\.(lock|map)$/.test(file) && test(file)).reduce((sum, file) => sum + fs.statSync(path.join(dist, file)).size, 0) / 1000)
  return { calls, toast: listeners.toast, log: consoleText(game), sizes: `main ${kB(file => !game.packageOf(file))} kB, in all ${kB(() => true)} kB` }
}

build()
fs.rmSync(dir, { recursive: true, force: true })
fs.cpSync(path.join(ROOT, 'fixtures/example-game'), dir, { recursive: true })
installVpt(dir)
linkPackages(dir, ['vite', 'three'])

buildWith()
const whole = await playFor(7)
console.log(`As it is:      ${whole.sizes}`)

buildWith({ command: 'slot' })
const training = await playFor(2)
collect(training.log, path.join(dir, 'hotcode.json'))
console.log(`With probes:   ${training.sizes}, and played halfway through the first level`)

buildWith({ command: 'split', profile: 'hotcode.json' })
const split = await playFor(7)
assert.deepEqual([split.toast, split.log, split.calls], ['You win', whole.log, whole.calls])
console.log(`Split:         ${split.sizes}, and played to the end with the same ${split.calls.length} GL calls`)
