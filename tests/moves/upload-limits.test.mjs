// Success means that the upload would be accepted.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import {
  LIMIT, PAGE, appJson, files, holders, launch, lazyApp, homeOf, mentions, packages, padding, place, project, projectFile, refuses, refusesProject, scratch, succeeds, unit,
} from '../support/index.mjs'

const APP = { 'app.js': 'App({})' }
const bytes = count => Buffer.alloc(count, 'x')
const check = input => succeeds(['place', project({ ...APP, ...input }), '--dry-run'])
const withRoots = (roots, more) => ({
  ...APP, ...appJson({ subPackages: roots.map(root => ({ root, pages: ['p'] })), ...more }), ...Object.assign(...roots.map(root => unit(`${root}/p`, 'Page({})'))),
})
const numbered = count => Array.from({ length: count }, (_, i) => `s${i}`)

test('main may be exactly full, and not a byte more', () => {
  const room = LIMIT - packages(place(project(lazyApp()))).bytes.get('')
  assert.equal(packages(place(project({ ...lazyApp(), 'hero.png': bytes(room) }))).bytes.get(''), LIMIT)
  refusesProject({ ...lazyApp(), 'hero.png': bytes(room + 1) }, 'hero.png')
})

test("a user's subpackage has the limit too, and the largest files are named first", () => {
  refusesProject({ ...withRoots(['shop']), 'shop/a.mp3': bytes(LIMIT / 2), 'shop/z.png': bytes(LIMIT * 0.75) }, 'shop', /z\.png[^]*a\.mp3/)
})

test('a chunk counts towards the subpackage that it goes to', () => {
  const input = { ...withRoots(['shop']), 'shop/p.js': `import '../big.js'; Page({})`, 'big.js': padding(LIMIT / 2), 'shop/a.png': bytes(LIMIT / 2) }
  check(input)
  refusesProject({ ...input, 'b.png': bytes(LIMIT / 2) }, 'over the limit', 'big.js')
})

test('workers count towards main, unless they are a subpackage', () => {
  const input = { ...APP, 'workers/w.js': `var text = '${bytes(LIMIT * 0.75)}'`, 'a.png': bytes(LIMIT / 2) }
  refusesProject({ ...input, ...appJson({ workers: 'workers' }) }, 'workers/w.js')
  check({ ...input, ...appJson({ workers: { path: 'workers', isSubpackage: true } }) })
})

test('source maps and files that vanish do not count, but a dot-directory does', () => {
  check({ 'a.js.map': bytes(LIMIT), 'font.ttf': bytes(LIMIT), 'node_modules/a/a.png': bytes(LIMIT) })
  refusesProject({ ...APP, '.cache/a.png': bytes(LIMIT) }, '.cache/a.png')
})

const RULES = { file: 'art/hero.png', folder: 'art', suffix: '.png', prefix: 'hero', glob: 'art/**/*.png', regexp: 'her.\\.png$' }
for (const [type, value] of Object.entries(RULES)) {
  test(`packOptions.ignore by ${type}`, () => {
    const ignoring = { 'project.config.json': JSON.stringify({ packOptions: { ignore: [{ type, value }] } }) }
    check({ ...ignoring, 'art/hero.png': bytes(LIMIT) })
    refusesProject({ ...APP, ...ignoring, 'artful/song.mp3': bytes(LIMIT) }, 'song.mp3')
  })
}

const MATCHES = [
  ['folder', './art', false], ['folder', 'art\\big', false], ['folder', '/ART/', true], ['file', 'art/big', false], ['suffix', 'big/hero.png', false],
  ['regexp', '^art/(?!small)', true], ['regexp', '^art/(?!big)', false], ['regexp', '(', false], ['glob', 'art/*/*.@(jpg|png)', true], ['glob', '*.png', false],
  ['glob', '**/*.{png,gif}', true], ['glob', '/art/**', true], ['glob', 'art/!(big)/*', false], ['glob', 'art/[a-c]i?/*', true],
]
for (const [type, value, isIgnored] of MATCHES) {
  test(`as in WeChat's tools, the ${type} ${value} ${isIgnored ? 'matches' : 'does not match'}`, () => {
    const dir = project({ ...APP, ...projectFile({}, { packOptions: { ignore: [{ type, value }] } }), 'art/big/Hero.png': 'x' })
    const listed = JSON.parse(succeeds(['place', dir, '--dry-run', '--json']).stdout).packages[0].files.map(file => file.path)
    assert.equal(listed.includes('art/big/Hero.png'), !isIgnored)
  })
}

test('packOptions.include wins over ignore', () => {
  const packOptions = { ignore: [{ type: 'folder', value: 'art' }], include: [{ type: 'file', value: 'art/hero.png' }] }
  refusesProject({ ...APP, 'project.config.json': JSON.stringify({ packOptions }), 'art/hero.png': bytes(LIMIT) }, 'hero.png')
})

test('a script that the app needs may not be ignored', () => {
  refusesProject({ ...lazyApp(), 'project.config.json': JSON.stringify({ packOptions: { ignore: [{ type: 'prefix', value: 'lazy' }] } }) }, 'lazy.js')
})

test('over 20 MB in all is a warning, and over 30 MB a refusal', () => {
  const filled = count => ({ ...withRoots(numbered(count)), ...Object.fromEntries(numbered(count).map(root => [`${root}/a.png`, bytes(1_890_000)])) })
  mentions(check(filled(12)).stderr, /20 MB|20,971,520/)
  refusesProject(filled(17), /30 MB|31,457,280/, 'a.png')
})

test("the user's subpackages and the generated ones share the limit of 100", () => {
  check(withRoots(numbered(100)))
  refusesProject(withRoots(numbered(101)), '100')
  refusesProject({ ...withRoots(numbered(100)), ...lazyApp() }, '100')
})

test('the pages of a package share one preload allowance', () => {
  const preloading = preloadRule => ({
    ...withRoots(['one', 'two'], { pages: [PAGE, 'other'], preloadRule }), ...unit('other', 'Page({})'), 'one/a.png': bytes(LIMIT / 2), 'two/a.png': bytes(LIMIT / 2),
  })
  assert.equal(check(preloading({ [PAGE]: { packages: ['one'] }, 'one/p': { packages: ['two'] } })).stderr, '')
  mentions(check(preloading({ [PAGE]: { packages: ['one'] }, other: { packages: ['two'] } })).stderr, 'warning', 'one', 'two', /preload/i)
})

test('an allowance that the input was over holds nothing in main, even if shrinking brings the app under it', () => {
  const text = mark => `exports.text = '${mark}${'x'.repeat(LIMIT / 2)}'`
  const files = {
    ...withRoots(['one', 'two'], { pages: [PAGE, 'other'], preloadRule: { [PAGE]: { packages: ['one'] }, other: { packages: ['two'] } } }), ...unit('other', 'Page({})'),
    'lib.js': text('OF_ONE'), 'one/p.js': `Page(require('../lib.js'))`, 'two/p.js': `${text('OF_TWO')}; Page({})`,
  }
  const homeWith = more => homeOf(place(project({ ...APP, ...files, ...more }), '--drop-unused'), 'OF_ONE')
  assert.deepEqual([homeWith({}), homeWith({ 'one/a.png': bytes(LIMIT / 2) })], ['', 'one'])
})

const BAD_LAYOUTS = {
  'nested roots': [withRoots(['shop', 'shop/inner']), 'shop/inner'],
  'one root twice': [withRoots(['shop', 'shop']), 'shop'],
  'a subpackage without `pages`': [{ ...appJson({ subPackages: [{ root: 'shop' }] }), 'shop/x.js': '' }, 'pages'],
  'a main page under a root': [withRoots(['pages']), PAGE],
  'a tab under a root': [withRoots(['shop'], { tabBar: { list: [{ pagePath: PAGE, text: 'a' }, { pagePath: 'shop/p', text: 'b' }] } }), 'shop/p'],
  'preloading a subpackage with no page': [{ ...appJson({ subPackages: [{ root: 'code', pages: [] }], preloadRule: { [PAGE]: { packages: ['code'] } } }), 'code/x.js': '' }, 'code'],
  'a component of another package without a placeholder': [
    { ...withRoots(['shop']), ...unit(PAGE, 'Page({})', { usingComponents: { c: '/shop/c' } }), ...unit('shop/c', 'Component({})', { component: true }) }, 'shop/c',
  ],
}
for (const [fault, [input, name]] of Object.entries(BAD_LAYOUTS)) test(`refuses ${fault}`, () => void refusesProject({ ...APP, ...input }, name))

test('a root with no files is made, since the host needs it to exist', () => {
  const out = place(project({ ...APP, ...appJson({ subPackages: [{ root: 'empty', pages: [] }] }) }))
  assert.ok(packages(out).bytes.get('empty') > 0)
})

test('no script stays at a path or extension that the host drops', async t => {
  const out = place(project({
    'app.js': `import { a } from './node_modules/a/index.js'; import { b } from './__virtual__/b.mjs'; import c from './c.cjs'; import d from './node_modules/d/index.js'
      App({ all: [a, b, c, d], load: () => import('./node_modules/e/e.mjs') })`,
    'node_modules/a/index.js': 'export const a = 1', '__virtual__/b.mjs': 'export const b = 2', 'c.cjs': 'module.exports = 3',
    'node_modules/d/index.js': `module.exports = require('./inner.cjs')`, 'node_modules/d/inner.cjs': 'module.exports = 4', 'node_modules/e/e.mjs': 'export const e = 5',
  }))
  const { app } = launch(t, out)
  assert.deepEqual(files(out).filter(file => /(^|\/)(node_modules|__\w+__)\/|\.[cm]js$/.test(file)), [])
  assert.deepEqual([...app.all, (await app.load()).e], [1, 2, 3, 4, 5])
})

test('files that nothing reaches ship no raw ESM and no newer syntax', () => {
  const out = scratch(), dir = project({ ...withRoots(['shop']), 'shop/dead.js': `export const v = 'DEAD_MARK'`, 'spare.js': 'exports.v = exports?.w' })
  mentions(succeeds(['place', dir, '--out', out]).output, 'shop/dead.js')
  assert.deepEqual(holders(out, 'DEAD_MARK'), [])
  assertEdition(out, 2018)
})

test('other files that would vanish are named', () => {
  const { stderr } = check({ 'fonts/a.woff2': 'a', 'b.webp': 'b', '__art__/c.png': 'c', 'fine.png': 'd' })
  mentions(stderr, 'fonts/a.woff2', 'b.webp', '__art__/c.png')
  assert.doesNotMatch(stderr, /fine\.png/)
})

test('an extension in capitals vanishes, and a directory named like __x__ counts', () => {
  mentions(check({ 'hero.PNG': bytes(LIMIT) }).stderr, 'hero.PNG')
  refusesProject({ ...APP, '__art__/a.png': bytes(LIMIT) }, '__art__/a.png')
})

test('a refusal with --out writes nothing there', () => {
  const out = project(APP)
  refuses(out, ['place', project({ ...APP, 'hero.png': bytes(LIMIT) }), '--out', `${out}/new`], 'hero.png')
})
