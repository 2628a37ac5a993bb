// vpt minifies where the tools would have, and counts what they will make of everything else.
import assert from 'node:assert/strict'
import { SourceMap } from 'node:module'
import { test } from 'node:test'
import { assertEdition } from '../support/editions.mjs'
import { PAGE, appJson, holders, launch, lazyApp, place, plain, project, projectFile, read, succeeds, unit } from '../support/index.mjs'

const WORDY = `/*! Keep me. */\n// Drop me.\nexports.add = function (firstNumber, secondNumber) {\n  return firstNumber + secondNumber\n}\n`
const APP = { 'app.js': `App({ v: require('./lib.js').add(1, 2) })`, 'lib.js': WORDY }
const MINIFIED = projectFile({ es6: true, minified: true })

const CHOICES = {
  'the project says so': [MINIFIED, [], true],
  'the flag says so': [{}, ['--minify'], true],
  'the config says so': [{ 'vpt.config.json': '{ "minify": true }' }, [], true],
  'nothing says so': [projectFile({ es6: true }), [], false],
  'the flag says not to': [MINIFIED, ['--no-minify'], false],
}
for (const [when, [more, flags, isMinified]] of Object.entries(CHOICES)) {
  test(`a script is ${isMinified ? '' : 'not '}minified if ${when}`, t => {
    const out = place(project({ ...APP, ...more }), ...flags)
    assert.deepEqual(['Keep me', 'Drop me', 'firstNumber'].map(text => read(out, 'lib.js').includes(text)), [true, !isMinified, !isMinified])
    assert.equal(launch(t, out).app.v, 3)
  })
}

test('minifying brings in no newer syntax, and leaves specifiers in quotes for the analyser', async t => {
  const out = place(project({
    ...MINIFIED, ...appJson({ subPackages: [{ root: 'far', pages: [] }] }), 'far/a.js': 'exports.v = 1',
    'app.js': `App({ go: () => require.async('./far/a.js'), or(a) { try { a.x = a.x || 2 } catch (error) {} return a == null ? void 0 : a.x } })`,
  }), '--target', 'es2018')
  const { app } = launch(t, out)
  assertEdition(out, 2018)
  assert.match(read(out, 'app.js'), /require\.async\("\.\/far\/a\.js"\)/)
  assert.deepEqual([(await app.go()).v, app.or({})], [1, 2])
})

test('names stay where a `with` decides what they mean', t => {
  const out = place(project({ 'app.js': `var value = 1; with ({ value: 2 }) App({ v: value })` }), '--minify')
  assert.equal(launch(t, out).app.v, 2)
})

test("a bundler's modules keep their dead zones", async t => {
  const out = place(project(lazyApp(`export let error; try { late } catch (thrown) { error = thrown.name } const late = 1`)), '--minify')
  assert.equal((await launch(t, out).app.load()).error, 'ReferenceError')
})

const MAPPED = {
  'a minified script': [MINIFIED, 'app.js', `// 微信😀\nimport './lib.js'\n\nApp({\n  go(first) { return first?.length + probe(first) },\n})\n`],
  'TypeScript': [projectFile({ useCompilerPlugins: ['typescript'] }), 'app.ts', `interface A {}\n\nApp({\n  go(a: A): void { probe(a) },\n})\n`],
  'minified TypeScript': [projectFile({ minified: true, useCompilerPlugins: ['typescript'] }), 'app.ts', `enum A { B }\nApp({\n  go: (a: A) => probe(a) })\n`],
}
for (const [what, [settings, name, source]] of Object.entries(MAPPED)) {
  test(`${what} gets a source map that leads to what was written`, () => {
    const out = place(project({ ...settings, 'lib.js': '', [name]: source })), [file] = holders(out, 'probe')
    const locate = text => text.split('\n').map((line, number) => [number, line.indexOf('probe')]).find(([, column]) => column >= 0)
    const map = JSON.parse(read(out, `${file}.map`)), found = new SourceMap(map).findEntry(...locate(read(out, file)))
    assert.deepEqual([found.generatedLine, found.generatedColumn], locate(read(out, file)))
    assert.deepEqual([found.originalSource, [found.originalLine, found.originalColumn], map.sourcesContent], [name, locate(source), [source]])
  })
}

test('a script with a worklet keeps its directive, and is left for the tools to compile', async t => {
  const out = place(project({
    ...MINIFIED, ...appJson({ pages: [PAGE, 'pages/j/index', 'tools/pages/k'] }), 'app.js': `App({ word: 'worklet' })`,
    ...unit('pages/j/index', `Page({ onDrag(event) { 'worklet'; return event + 1 } })`), ...unit('tools/pages/k', 'Page({})'),
  }))
  assert.match(read(out, 'pages/j/index.js'), /\{ ?["']worklet["'];/)
  assert.deepEqual(JSON.parse(read(out, 'project.config.json')).setting.babelSetting.ignore, ['app.js', 'pages/i/*', 'tools/*'])
  assert.equal((await launch(t, out).openPage('pages/j/index')).onDrag(1), 2)
})

const MARKUP = {
  [`${PAGE}.wxml`]: `<!-- A remark. -->\n<view   class="a"\n  hidden>\n  <text>Hi</text>\n</view>\n`,
  [`${PAGE}.wxss`]: '/* A remark. */\n.a ,\n.b > .c {\n  top: 0;\n  display: flex;\n}\n',
  [`${PAGE}.json`]: '{\n  "usingComponents": {}\n}\n', 'data.json': '[1, 2]',
}
const counted = setting => {
  const { packages: [main] } = JSON.parse(succeeds(['place', project({ 'app.js': 'App({})', ...MARKUP, ...projectFile(setting) }), '--dry-run', '--json']).stdout)
  return Object.keys(MARKUP).map(name => main.files.find(file => file.path === name)?.bytes)
}

test('markup and JSON count as the tools will leave them', () => {
  const [wxml, wxss] = Object.values(MARKUP).map(text => text.length), json = '{"usingComponents":{}}'.length
  assert.deepEqual(counted({}), [wxml, wxss, json, 6])
  assert.deepEqual(plain(counted({ minifyWXML: true, minifyWXSS: true, ignoreUploadUnusedFiles: true })), [
    '<view class="a" hidden><text>Hi</text></view>'.length, '.a,.b > .c{top:0;display:-webkit-flex;display:flex}'.length, json, null,
  ])
})

test('short names change no result, in a catch pattern or beside __proto__', t => {
  const out = place(project({
    'app.js': `const fallback = () => 'unknown', __proto__ = 1
      function describe(error) { try { throw error } catch ({ message = fallback() }) { return message } }
      App({ results: [describe({}), Object.keys({ __proto__ })] })`,
  }), '--minify')
  assert.deepEqual(plain(launch(t, out).app.results), ['unknown', ['__proto__']])
})
