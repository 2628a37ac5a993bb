// `vpt entries` lists what a bundler must build.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { PAGE, appJson, project, refuses, scratch, succeeds, tree, unit, write } from '../support/index.mjs'

const entries = (dir, cwd = path.dirname(dir)) => JSON.parse(succeeds(['entries', path.relative(cwd, dir) || '.'], { cwd }).stdout)
const component = (route, json) => unit(route, 'Component({})', { component: true, ...json })

test('every kind of entry, and nothing else', () => {
  const dir = project({
    ...appJson({
      usingComponents: { a: '/ui/a' }, workers: 'workers', plugins: { p: { version: '1', provider: 'wx0', export: 'for-plugin.js' } },
      subpackages: [{ root: 'shop/', pages: ['cart'], entry: 'setup.js' }],
    }),
    'app.js': '', 'for-plugin.js': '', 'shop/setup.js': '', 'workers/main.js': '', 'util.js': '',
    ...unit(PAGE, '', { usingComponents: { b: '../../ui/b', p: 'plugin://p/x', built: 'kit/button', unbuilt: 'other-kit/button' } }),
    ...unit('shop/cart', '', { usingComponents: { row: 'row' } }),
    ...component('ui/a'), ...component('ui/b/index', { componentGenerics: { item: { default: '../c' } } }), ...component('ui/c'), ...component('shop/row'),
    ...component('custom-tab-bar/index'), ...component('app-bar/index'), ...component('ui/unused'), ...component('miniprogram_npm/kit/button'),
  })
  const before = tree(dir)
  const names = ['app', PAGE, 'shop/cart', 'shop/row', 'shop/setup', 'for-plugin', 'workers/main', 'ui/a', 'ui/b/index', 'ui/c', 'custom-tab-bar/index', 'app-bar/index']
  assert.deepEqual(entries(dir), Object.fromEntries(names.map(name => [name, `dist/${name}.js`])))
  assert.deepEqual(tree(dir), before)
})

test('the targets of require.async, from any script and in each spelling', () => {
  const dir = project({
    ...appJson({ resolveAlias: { '~/*': '/*' } }),
    'app.js': `import './lib/ask.tsx'; require('./bundled.js'); require.async('shop/a'); require.async('./missing.js')`,
    'lib/ask.tsx': `export const ask = <b id={require.async('~/shop/b.js') as never} />; require('../shop/c', () => {})`,
    'bundled.js': '', 'shop/a.js': '', 'shop/b.ts': '', 'shop/c.js': '',
  })
  assert.deepEqual(Object.entries(entries(dir)).slice(2), [['shop/a', 'dist/shop/a.js'], ['shop/b', 'dist/shop/b.ts'], ['shop/c', 'dist/shop/c.js']])
})

test('TypeScript sources, but not declarations', () => {
  const dir = project({ ...appJson({ workers: 'workers' }), 'app.ts': 'App<{}>({})', [`${PAGE}.ts`]: '', 'workers/w.ts': '', 'workers/types.d.ts': '' })
  assert.deepEqual(entries(dir), { app: 'dist/app.ts', [PAGE]: `dist/${PAGE}.ts`, 'workers/w': 'dist/workers/w.ts' })
})

test('paths lead to the files from the working directory', () => {
  const dir = project({ 'app.js': '' })
  for (const cwd of [dir, path.join(dir, 'pages')]) assert.equal(path.resolve(cwd, entries(dir, cwd).app), path.join(dir, 'app.js'))
  assert.equal(path.resolve(JSON.parse(succeeds(['entries', dir + path.sep]).stdout).app), path.join(dir, 'app.js'))
})

test('names start at miniprogramRoot', () => {
  const dir = scratch('root')
  write(dir, { 'project.config.json': '{ "miniprogramRoot": "mini/" }' })
  write(path.join(dir, 'mini'), { ...appJson(), 'app.js': '', ...unit(PAGE, '') })
  assert.deepEqual(entries(dir), { app: 'root/mini/app.js', [PAGE]: `root/mini/${PAGE}.js` })
})

test('refuses a page or component that has no script, and a directory with no app.json', () => {
  const noPage = project({ 'app.js': '', ...appJson({ pages: [PAGE, 'pages/gone'] }) })
  refuses(noPage, ['entries', noPage], 'pages/gone')
  const dir = project({ 'app.js': '', ...unit(PAGE, '', { usingComponents: { c: '/ui/gone' } }) })
  refuses(dir, ['entries', dir], 'ui/gone')
  fs.rmSync(path.join(dir, 'app.json'))
  refuses(dir, ['entries', dir], 'app.json')
})
