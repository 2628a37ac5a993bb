// No path or link in what vpt reads leads it to write or delete outside its output.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import { PAGE, appJson, lazyApp, place, placeInPlace, project, read, scratch, tree, unit, vpt, write, writeProject } from '../support/index.mjs'

const MAP = JSON.stringify({ version: 3, sources: ['a.js'], names: [], mappings: 'AAAA' })
const OUTSIDE = { ...unit('x', 'export default { v: global?.v }', { component: true }), 'x.js.map': MAP, 'x.css': 'a {}', 'x.wxss': 'b {}', 'x.wxs': '', 'x.png': 'VICTIM' }
const DIGEST = JSON.parse(read(place(project({ ...lazyApp(), 'x.png': 'VICTIM' })), 'vpt.lock')).copied['x.png']

const COMMANDS = {
  'place': dir => ['place', dir],
  'slot': dir => ['hotcode', 'slot', dir],
  'place --out': dir => ['place', project(lazyApp()), '--out', dir],
}

/** `prepare(dir, outside)` spoils a project that has a sibling. After each command, all but the project is as it was. */
function staysInside(prepare, commands = Object.keys(COMMANDS)) {
  for (const command of commands) {
    // Deep enough that a path that did escape would still be in the scratch directory.
    const top = scratch('top'), dir = path.join(top, 'a/b/dist'), outside = path.join(top, 'a/b/outside')
    writeProject(dir, lazyApp())
    write(outside, OUTSIDE)
    fs.mkdirSync(path.join(outside, 'empty'))
    if (command === 'place --out') placeInPlace(dir)
    prepare(dir, outside)
    const around = () => [tree(outside), ...[top, `${top}/a`, `${top}/a/b`, outside, `${outside}/empty`].map(at => fs.readdirSync(at))]
    const before = around(), { status, stderr } = vpt(COMMANDS[command](dir))
    assert.deepEqual(around(), before, command)
    assert.ok(status <= 1, stderr)
  }
}

const lazyOutside = to => ({ [`${PAGE}.json`]: JSON.stringify({ usingComponents: { x: `${to}/x` }, componentPlaceholder: { x: 'view' } }) })
const INPUTS = {
  'a page': to => appJson({ pages: [PAGE, `${to}/x`] }),
  "a subpackage's root": to => appJson({ subPackages: [{ root: to, pages: ['x'] }] }),
  'the root of an empty subpackage': to => appJson({ subPackages: [{ root: to, pages: [] }] }),
  'the root of an independent subpackage': to => appJson({ subPackages: [{ root: to, pages: ['x'], independent: true }] }),
  "a subpackage's entry": to => ({ ...appJson({ subPackages: [{ root: 'shop', pages: [], entry: `../${to}/x.js` }] }), 'shop/a.png': '' }),
  'workers': to => appJson({ workers: to }),
  "a plugin's export": to => appJson({ plugins: { p: { version: '1.0.0', provider: 'p', export: `${to}/x.js` } } }),
  'an alias': to => ({ ...appJson({ resolveAlias: { '@/*': `${to}/*` } }), 'app.js': `App({ load: () => import('@/x.js') })` }),
  'a component that moves': to => lazyOutside(path.isAbsolute(to) ? to : `../../${to}`),
  'an import': to => ({ 'app.js': `App({ load: () => import(${JSON.stringify(`${to}/x.js`)}) })` }),
  'miniprogramRoot': to => ({ 'project.config.json': JSON.stringify({ miniprogramRoot: to, setting: { es6: true } }) }),
  "a manifest's file": to => ({ '.vite/manifest.json': JSON.stringify({ 'app.js': { file: `${to}/x.js`, name: 'app', isEntry: true } }) }),
  "a manifest's name": to => ({ '.vite/manifest.json': JSON.stringify({ [`${to}/x.js`]: { file: 'app.js', name: `${to}/x`, isEntry: true } }) }),
  "a manifest's styles": to => ({ '.vite/manifest.json': JSON.stringify({ 'app.js': { file: 'app.js', name: 'app', isEntry: true, css: [`${to}/x.css`] } }) }),
  'a metafile': to => ({ 'meta.json': JSON.stringify({ inputs: {}, outputs: { [`${to}/x.js`]: { entryPoint: 'app.js', inputs: {}, cssBundle: `${to}/x.css` } } }) }),
  'a source map comment': to => ({ 'app.js': `App({ v: global?.v }); export {}\n//# sourceMappingURL=${to}/x.js.map` }),
  'an escaped source map comment': to => ({ 'app.js': `App({ v: global?.v }); export {}\n//# sourceMappingURL=${to.replaceAll('.', '%2e')}%2fx.js.map` }),
}

const record = fields => JSON.stringify({ version: 1, settings: null, copied: {}, generated: {}, originals: {}, ...fields })
const records = fields => ({ 'vpt.lock': record(fields), 'vpt-hotcode.lock': record(fields) })
const journal = (...steps) => ({ 'vpt-staging/journal': JSON.stringify(steps), 'vpt-staging/0': 'STAGED' })
const RECORDS = {
  "a record's generated file": to => records({ generated: { [`${to}/x.png`]: DIGEST } }),
  "a record's copied file": to => records({ copied: { [`${to}/x.png`]: DIGEST } }),
  "a record's original": to => records({ originals: { [`${to}/new.png`]: { base: null, delta: 'AAAAAAA=' } } }),
  "a record's base": to => records({ originals: { 'new.png': { base: `${to}/x.png`, delta: 'AAAAAAA=' } } }),
  'a journal that removes': to => journal({ name: `${to}/x.png`, old: DIGEST, staged: null }),
  'a journal that replaces': to => journal({ name: `${to}/x.png`, old: DIGEST, staged: 0 }),
  'a journal that adds': to => journal({ name: `${to}/new/y.png`, old: null, staged: 0 }),
  'a journal that prunes': to => journal({ name: `${to}/empty/gone.png`, old: null, staged: null }),
}

const ESCAPES = [() => '../outside', () => 'pages/../../outside', () => '..\\outside', outside => outside]
for (const [name, filesFor] of Object.entries({ ...INPUTS, ...RECORDS })) {
  test(`a path in ${name}`, () => {
    for (const to of ESCAPES) staysInside((dir, outside) => write(dir, filesFor(to(outside))), name in INPUTS ? ['place', 'slot'] : undefined)
  })
}

describe('links', { skip: process.platform === 'win32' && 'making one needs a privilege' }, () => {
  function link(target, dir, name, make = fs.symlinkSync) {
    fs.rmSync(path.join(dir, name), { recursive: true, force: true })
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true })
    make(target, path.join(dir, name))
  }

  for (const [name, filesFor] of Object.entries({ ...INPUTS, ...RECORDS })) {
    test(`${name}, through a linked directory`, () => staysInside((dir, outside) => {
      link(outside, dir, 'linked')
      write(dir, filesFor('linked'))
    }, name in INPUTS ? ['place', 'slot'] : undefined))
  }

  for (const name of ['sub', 'vpt-staging', 'vpt-staging/0', 'vpt-staging/draft', 'vpt-staging/journal', 'vpt.lock', 'vpt-hotcode.lock', 'app.wxss', 'app.js.map', 'project.config.json']) {
    test(`a link named ${name}`, () => {
      for (const target of ['', 'x.png', 'x.js.map', 'missing']) staysInside((dir, outside) => link(path.join(outside, target), dir, name))
    })
  }

  test('a hard link', () => staysInside((dir, outside) => link(path.join(outside, 'x.js'), dir, 'common/lazy.js', fs.linkSync)))

  for (const [what, step] of [['writes', { name: 'new/y.png', old: null, staged: 0 }], ['removes', { name: 'new/x.png', old: DIGEST, staged: null }]]) {
    test(`a journal that puts a staged link in place, and ${what} through it`, () => staysInside((dir, outside) => {
      write(dir, journal({ name: 'new', old: null, staged: 1 }, step))
      link(outside, dir, 'vpt-staging/1')
    }))
  }
})
