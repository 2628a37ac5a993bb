// A refusal exits non-zero, leaves the input alone, and shows the file, the position and the cure.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LIMIT, PAGE, appJson, lazyApp, padding, project, refuses, refusesProject, unit } from '../support/index.mjs'

const CURE = /\bhelp\b/
const chain = last => ({ 'app.js': `import './via.js'; App({})`, 'via.js': `import './last.js'`, 'last.js': last })
const CHAIN = /app\.js[^]*via\.js[^]*last\.js/
const many = (count, bytes) => ({
  'app.js': `App({ all: [${Array.from({ length: count }, (_, i) => `() => import('./m${i}.js')`)}] })`,
  ...Object.fromEntries(Array.from({ length: count }, (_, i) => [`m${i}.js`, padding(bytes)])),
})

const tabs = tab => ({ tabBar: { list: [{ pagePath: PAGE, ...tab }] } })

const REFUSED = {
  'top-level await in startup code': [chain('export {}\nawait slow()'), CHAIN, 'last.js:2:1', 'await slow()', 'import('],
  'top-level for await in startup code': [chain('export {}\nfor await (const x of []);'), CHAIN, 'last.js:2:'],
  'top-level await in a class key': [chain('export class A { [await 1]() {} }'), CHAIN],
  'top-level await in a page': [{ 'app.js': 'App({})', [`${PAGE}.js`]: 'await 1; Page({})' }, `${PAGE}.js:1:1`],
  'a main package over the limit': [{ ...chain(padding(LIMIT / 2 + 9000)), [`${PAGE}.js`]: `Page({}); ${padding(LIMIT / 2)}` }, CHAIN, 'import('],
  'a lazy chunk over the limit': [lazyApp(padding(LIMIT)), 'common/lazy.js'],
  'a lazy chunk that only its capsule takes over the limit': [lazyApp(padding(LIMIT - padding(0).length)), 'common/lazy.js'],
  "an app over the host's total": [many(17, 1_890_000), /\b30\b|31,?457,?280/],
  'a missing static chunk': [chain(`\nimport './gone.js'`), 'last.js:2:', './gone.js'],
  'a missing lazy chunk': [{ 'app.js': `App({\n  load: () => import('./gone.js'),\n})` }, 'app.js:2:', './gone.js'],
  'a missing chunk named by a template': [{ 'app.js': 'App({ load: () => import(`./gone.js`) })' }, 'app.js:1:', './gone.js'],
  'a missing export': [{ ...lazyApp(`\nimport { absent } from '../dep.js'`), 'dep.js': 'export const present = 1' }, 'lazy.js:2:10', 'absent', 'dep.js'],
  'an app with no script': [{}, 'app.js'],
  'a page with no script': [{ ...lazyApp(), ...appJson({ pages: [PAGE, 'pages/none/index'] }) }, 'app.json', 'pages/none/index'],
  'a tab that is not a page': [{ ...lazyApp(), ...unit('tab', 'Page({})'), ...appJson(tabs({ pagePath: 'tab' })) }, 'app.json:1:', 'tab is not one of'],
  'a first page that is not a page': [{ ...lazyApp(), ...appJson({ entryPagePath: 'gone' }) }, 'app.json:1:', 'gone is not one of'],
  'a missing icon of a tab': [{ ...lazyApp(), ...appJson(tabs({ selectedIconPath: '/icons/on.png' })) }, 'app.json:1:', 'icons/on.png'],
  'an icon in another letter case': [{ ...lazyApp(), 'Home.png': '', ...appJson(tabs({ iconPath: 'home.png' })) }, 'Home.png', 'letter case'],
  'a missing sitemap or theme': [{ ...lazyApp(), ...appJson({ sitemapLocation: 'map.json', themeLocation: 'dark.json' }) }, 'map.json', 'dark.json'],
  'a missing directory of workers': [{ ...lazyApp(), ...appJson({ workers: { path: 'jobs' } }) }, 'app.json:1:', 'jobs/'],
  'a component with no script': [{ ...lazyApp(), ...unit(PAGE, 'Page({})', { usingComponents: { c: '/ui/none' } }) }, `${PAGE}.json`, 'ui/none'],
  'a static import from outside': [{ 'app.js': `import '../outside.js'; App({})`, '../outside.js': 'export {}' }, 'app.js:1:', '../outside.js'],
  'an import() from outside': [{ ...lazyApp(`import('../../outside.js')`), '../outside.js': 'export {}' }, 'lazy.js:1:', 'outside.js'],
  'a syntax error': [lazyApp('\n\nexport const = 1'), 'common/lazy.js:3:14', 'export const = 1'],
  'a file that ends too soon': [lazyApp('export const text = `微信'), 'common/lazy.js:1:'],
  'a script that is not UTF-8': [lazyApp(Buffer.from('export const v = "\xce\xa2\xd0\xc5"', 'latin1')), 'common/lazy.js', 'UTF-8'],
}
for (const [name, [files, ...parts]] of Object.entries(REFUSED)) {
  test(`refuses ${name}`, () => void refusesProject(files, ...parts, CURE))
}

test('refuses more subpackages than the host allows', () => {
  const dir = project(many(101, 1000))
  refuses(dir, ['place', dir, '--budget', '1500'], '100', CURE)
})

test('the excerpt of a minified line is short, and the column is right', () => {
  const before = `export const a="${'微信'.repeat(50_000)}";let near=`
  const message = refusesProject(lazyApp(`${before};let b="${'y'.repeat(100_000)}"`), `lazy.js:1:${before.length + 1}`, 'near=;')
  assert.ok(message.length < 1000, `${message.length} characters`)
})

test('positions count past a byte order mark and CRLF', () => {
  refusesProject(lazyApp('\ufeffexport const = 1'), 'lazy.js:1:14')
  refusesProject(lazyApp('\ufeff// one\r\n// two\r\nexport const = 1'), 'lazy.js:3:14')
})

test('a message has no colour codes when it goes to a pipe', () => {
  assert.ok(!refusesProject(lazyApp('export const = 1')).includes('\x1b'))
})
