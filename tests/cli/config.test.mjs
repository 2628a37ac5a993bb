// vpt.config.json: where it is found, how it is read, and what it sets.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, exists, holders, launch, lazyApp, place, placeInPlace, project, read, refuses, refusesProject, scratch, subpackages, succeeds, tree, write } from '../support/index.mjs'

const NAME = 'vpt.config.json'
const MODERN = lazyApp('export const v = global?.v')
const configured = config => project({ ...MODERN, [NAME]: config })
const isModern = dir => holders(dir, 'global?.v').length === 1

test('target is read, and a flag wins', () => {
  const dir = configured('{ "target": "esnext" }')
  assert.deepEqual([isModern(place(dir)), isModern(place(dir, '--target', 'es2019'))], [true, false])
})

test('budget is read', () => {
  const two = { 'app.js': `App({ load: () => import('./a.js') })`, 'a.js': `import './b.js'`, 'b.js': 'export {}' }
  assert.deepEqual(['{}', '{ "budget": 10 }'].map(config => subpackages(place(project({ ...two, [NAME]: config }))).length), [1, 2])
})

test('dryRun is read', () => {
  const dir = configured('{ "dryRun": true }'), before = tree(dir)
  assert.deepEqual(tree(placeInPlace(dir)), before)
})

test('out and manifest are relative to the file', t => {
  const dir = project({ 'assets/app-1.js': 'App({ v: 1 }); export {}' }), home = scratch('settings')
  write(home, { 'other.json': '{ "out": "placed", "manifest": "m.json" }', 'm.json': '{ "app.js": { "file": "assets/app-1.js", "name": "app", "isEntry": true } }' })
  succeeds(['place', dir, '--config', path.join(home, 'other.json')])
  assert.equal(launch(t, path.join(home, 'placed')).app.v, 1)
})

test("--config comes first, then the directory, the working directory and the directory's parent", () => {
  const order = ['flag', 'inside', 'working', 'parent']
  order.forEach((winner, i) => {
    const dir = project(MODERN), cwd = scratch('cwd'), outs = scratch('outs')
    const paths = { flag: path.join(cwd, 'named.json'), inside: path.join(dir, NAME), working: path.join(cwd, NAME), parent: path.join(dir, '..', NAME) }
    write(cwd, { 'empty.txt': '' })
    for (const name of order.slice(i)) write('', { [paths[name]]: JSON.stringify({ out: path.join(outs, name) }) })
    succeeds(['place', dir, ...(winner === 'flag' ? ['--config', 'named.json'] : [])], { cwd })
    assert.deepEqual(order.filter(name => exists(outs, name)), [winner])
  })
})

test('a file inside the directory still holds when it is placed again', () => {
  assert.ok(isModern(placeInPlace(placeInPlace(configured('{ "target": "esnext" }')))))
})

const SAVED = {
  'comments and a trailing comma': '// why\n{ /* new phones */ "target": "esnext", }',
  'a byte order mark and CRLF': '\uFEFF{\r\n"target": "esnext"\r\n}\r\n',
  'UTF-16, as PowerShell writes it': Buffer.from('\uFEFF{ "target": "esnext" }', 'utf16le'),
  'a $schema key': '{ "$schema": "./vpt.schema.json", "target": "esnext" }',
}
for (const [how, text] of Object.entries(SAVED)) test(`it is read with ${how}`, () => assert.ok(isModern(place(configured(text)))))

const MISTAKES = {
  '{ "budgte": 1 }': ['budgte', 'budget'],
  '{ "dry-run": true }': ['dry-run', 'dryRun'],
  '{ "budget": "2MB" }': ['budget'],
  '{ "budget": 0 }': ['budget'],
  '{ "budget": 3000000 }': ['budget'],
  '{ "target": "es5" }': ['es2018'],
  '{ "dryRun": "yes" }': ['dryRun'],
  '{ "components": "chart" }': ['components'],
  '{ "target": ': [],
  '[]': [],
}
for (const [text, names] of Object.entries(MISTAKES)) test(`refuses ${text}`, () => void refusesProject({ ...MODERN, [NAME]: text }, NAME, ...names))

test('refuses a --config that does not exist', () => {
  const dir = project(MODERN)
  refuses(dir, ['place', dir, '--config', scratch('absent.json')], 'absent.json')
})

test('the schema has every flag, and its targets are accepted', () => {
  const { properties } = JSON.parse(read(ROOT, 'npm/vpt/vpt.schema.json'))
  const flags = [...succeeds(['place', '--help']).stdout.matchAll(/^ +(?:-\w, )?--([\w-]+)/gm)].map(([, flag]) => flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase()))
  assert.deepEqual(flags.filter(flag => !(flag in properties)).sort(), ['config', 'force', 'help', 'lang', 'noMinify'])
  for (const target of properties.target.enum) assert.equal(isModern(place(configured(JSON.stringify({ target })))), target >= 'es2020', target)
})
