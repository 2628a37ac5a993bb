// In place, --out, and one command after another in the same directory.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { bulk, hotcode, train } from '../support/hotcode.mjs'
import { exists, holders, place, placeInPlace, project, refuses, scratch, shipped, succeeds, tree, write } from '../support/index.mjs'

const FILES = {
  'app.js': `App({ load: () => import('./lazy.js'), cold() { return ${bulk('COLD')} } })`,
  'lazy.js': `export function f() { return ${bulk('LAZY')} }`,
  'logo.png': 'an image',
}
const profile = await train(project(FILES), app => app.load())
const COMMANDS = { slot: [], remove: ['--profile', profile], debug: ['--profile', profile], split: ['--profile', profile] }
const args = (command, dir, ...more) => ['hotcode', command, dir, ...COMMANDS[command], ...more]
const fresh = (command, files = FILES) => hotcode(command, project(files), ...COMMANDS[command])

for (const command of Object.keys(COMMANDS)) {
  test(`${command}: --out leaves the input, and in place gives the same, once or twice`, () => {
    const dir = project(FILES), before = tree(dir), out = hotcode(command, dir, ...COMMANDS[command])
    assert.deepEqual(tree(dir), before)
    assert.equal(tree(out)['logo.png'], 'an image')
    for (let i = 0; i < 2; i++) {
      succeeds(args(command, dir))
      assert.deepEqual(shipped(dir), shipped(out))
    }
  })

  test(`${command}: an --out that overlaps the input or holds a stranger's file is refused`, () => {
    const dir = project(FILES), other = project({ 'app.js': 'App({ handWritten: true })' })
    for (const out of [dir, path.join(dir, 'pages'), path.dirname(dir)]) refuses(path.dirname(dir), args(command, dir, '--out', out), '--out')
    refuses(other, args(command, dir, '--out', other), 'app.js')
  })

  test(`${command}: a refused build makes no directory`, () => {
    const dir = project({ ...FILES, 'app.js': 'export const = 1' }), out = scratch()
    refuses(dir, args(command, dir, '--out', out), 'app.js')
    assert.ok(!exists(out))
  })
}

const CHAIN = ['slot', 'remove', 'debug', 'split', 'slot', 'split', 'remove']

test('each command can follow another in one directory', () => {
  const dir = project(FILES)
  for (const command of CHAIN) {
    succeeds(args(command, dir))
    assert.deepEqual(shipped(dir), shipped(fresh(command)), command)
  }
})

test('also with place in between', () => {
  const dir = project(FILES)
  for (const command of CHAIN) {
    succeeds(args(command, dir))
    assert.deepEqual(shipped(placeInPlace(dir)), shipped(place(fresh(command))), command)
  }
})

test('and into one --out, which keeps nothing of the one before', () => {
  const dir = project(FILES), out = scratch()
  for (const command of CHAIN) {
    succeeds(args(command, dir, '--out', out))
    assert.deepEqual(shipped(out), shipped(fresh(command)), command)
  }
})

test('a bundler may write over some of an instrumented and placed directory', () => {
  const dir = project(FILES), changed = { 'app.js': FILES['app.js'].replace('COLD', 'CHANGED') }
  succeeds(args('slot', dir))
  write(placeInPlace(dir), changed)
  succeeds(args('slot', dir))
  assert.deepEqual(shipped(dir), shipped(fresh('slot', { ...FILES, ...changed })))
})

test('place does not take the cold chunk of an earlier split for part of a new build', () => {
  const dir = project(FILES)
  succeeds(args('split', dir))
  write(placeInPlace(dir), { 'app.js': 'App({}); export {}', 'lazy.js': 'export {}' })
  assert.deepEqual(holders(placeInPlace(dir), 'COLD'), [])
})

test('what remove took out is in no file that is uploaded', () => {
  const dir = project(FILES)
  succeeds(args('remove', dir))
  assert.deepEqual(Object.entries(shipped(placeInPlace(dir))).filter(([, text]) => text.includes('COLD')), [])
})
