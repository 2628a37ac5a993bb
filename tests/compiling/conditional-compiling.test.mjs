// With `setting.condition`, vpt keeps what the tools keep for WeChat. Each expected value is that of their precompiler.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bulk, bulkText, trained } from '../support/hotcode.mjs'
import {
  PAGE, appJson, component, exists, homesOf, launch, place, placeInPlace, plain, project, projectFile, read, refusesProject, start, succeeds, tree, unit,
} from '../support/index.mjs'
import { componentOf, stylesOf } from '../support/markup.mjs'

const ON = projectFile({ condition: true, es6: true, minified: true })
const branches = (condition, yes, no) => `// #if ${condition}\n${yes}\n// #else\n${no}\n// #endif\n`
const valueOf = (t, code, more) => plain(start(t, { ...ON, 'app.js': `${code}\nApp({ v })`, ...more }).app.v)

const CONDITIONS = {
  MP: true, '!MP': false, 'IOS || ANDROID || OHOS || NATIVE': false, 'MP && !NATIVE': true, UNKNOWN: false, '!UNKNOWN': true,
  'PLATFORM === "mini-weixin"': true, "PLATFORM != 'mini-weixin'": false, '(IOS || MP) && (MP ? 1 : 0)': true,
  'LEVEL == 2': true, 'LEVEL === 2': false, 'LEVEL === "2"': true, 'UNKNOWN == null': true, 'IOS == 0': true, 'IOS == null': false,
  // A defined value is text.
  OFF: true,
  // The tools cannot read these.
  'LEVEL > 1': false, 'defined(LEVEL)': false, 'MP // WeChat': false, 'MP &&': false, '(MP': false, 'MP || 微信': false,
  // They stop at the end of an expression.
  'MP IOS': true,
}

test('each condition has the value that the tools give it', t => {
  const checks = Object.keys(CONDITIONS).map(condition => branches(condition, 'v.push(true)', 'v.push(false)'))
  const values = valueOf(t, `const v = []\n${checks.join('')}// #define LEVEL 2\n//#define OFF false`)
  assert.deepEqual(Object.fromEntries(Object.keys(CONDITIONS).map((condition, index) => [condition, values[index]])), CONDITIONS)
})

test('branches nest, the first that holds is taken, and a file may have a BOM and CRLF', t => {
  const code = `\ufeff// #if IOS\nconst v = 1\n// #elif MP\n${branches('NATIVE', 'const v = 2', 'const v = 3')}  //#elif MP\nconst v = 4\n// #else\n${branches('MP', 'const v = 5', 'const v = 6')}// #endif`
  assert.deepEqual([valueOf(t, code), valueOf(t, code.replaceAll('\n', '\r\n'))], [3, 3])
})

test('a line that goes leaves nothing in a string', t => {
  assert.deepEqual(valueOf(t, `const v = [\`a\n${branches('MP', 'b', 'c')}d\`, 'e\\\n${branches('MP', 'f\\', 'g\\')}h']`), ['a\nb\nd', 'efh'])
})

test("a fault has its line in the user's file", () => {
  refusesProject({ ...ON, 'app.js': `${branches('MP', 'const a = 1', 'const a = 2')}const const` }, 'app.js:6')
})

test('a script that only another platform loads may be missing, or is left out', t => {
  const files = { ...ON, 'app.js': `${branches('MP', `import { v } from './wx'`, `import { v } from './ios'; import './missing'`)}App({ v })`, 'wx.js': 'export const v = 1', 'ios.js': 'export const v = 2' }
  const out = place(project(files))
  assert.deepEqual([launch(t, out).app.v, exists(out, 'ios.js')], [1, false])
})

test('a script that is exempt from transpiling, and TypeScript, are compiled too', t => {
  const settings = projectFile({ condition: true, es6: true, useCompilerPlugins: ['typescript'], babelSetting: { ignore: ['old.js'] } })
  const files = { ...settings, 'old.js': branches('MP', 'exports.v = 1', 'exports.v = 2'), 'typed.ts': branches('MP', 'export const v: number = 3', 'export const v: number = 4') }
  assert.deepEqual(valueOf(t, `const v = [require('./old').v, require('./typed').v]`, files), [1, 3])
})

test('with the setting off, or an #if that has no end, directives are comments', t => {
  assert.equal(valueOf(t, `let v\n${branches('MP', 'v = 1', 'v = 2')}`, projectFile({ es6: true })), 2)
  assert.equal(valueOf(t, `let v\n${branches('MP', 'v = 1', 'v = 2')}// #if MP`), 2)
})

test('what vpt cannot evaluate is refused', () => {
  for (const condition of [`FILE == 'a'`, `PLATFORM.includes('wei')`, `['mini-weixin'].includes(PLATFORM)`, '('.repeat(5000)]) {
    refusesProject({ ...ON, 'app.js': `App({})\n${branches(condition, '', '')}` }, 'app.js:2', 'cannot tell')
  }
  refusesProject({ ...ON, 'app.js': 'App({})\n// #if MP\n// #else\n// #else\n// #endif' }, 'app.js:4', 'after an `#else`')
})

test('templates and styles have comments of their own', () => {
  const out = place(project({
    ...ON, 'app.js': 'App({})', 'wx.wxml': 'WX_TEMPLATE', 'wx.wxss': '.wx{top:0}',
    [`${PAGE}.wxml`]: '<text>a\n<!-- #if MP -->\n<include src="/wx.wxml"/>\n<!--#else-->\n<include src="/missing.wxml"/>\n<!-- #endif -->\nb</text>',
    [`${PAGE}.wxss`]: '/* #if IOS */\n@import "/missing.wxss";\n/* #else */\n@import "/wx.wxss";\n/* #endif */',
  }))
  assert.equal(read(out, `${PAGE}.wxml`), '<text>a\n<include src="/wx.wxml"/>\nb</text>')
  assert.equal(stylesOf(out, `${PAGE}.wxss`).trim(), '.wx{top:0}')
})

for (const key of ['mini-weixin', 'mini-wechat']) {
  test(`what JSON has under ${key} is merged in, and is not there to be merged again`, () => {
    const own = { window: { a: 2, list: [3] }, subpackages: [{ root: 'a', pages: ['p', 'q'] }, { root: 'b', pages: ['p'] }] }
    const out = place(project({
      ...ON, 'app.js': 'App({})', ...unit('a/p', 'Page({})'), ...unit('a/q', 'Page({})'), ...component('ui/c', `Component({ v: 'FOUND' })`),
      ...appJson({ window: { a: 1, b: 1, list: [1, 2] }, subPackages: [{ root: 'a', name: 'gone', pages: ['p'] }], [key]: own, 'mini-ios': { pages: ['missing'] } }),
      ...unit('b/p', 'Page({})', { usingComponents: { c: '/missing' }, [key]: { usingComponents: { c: '/ui/c' } } }),
    }))
    assert.deepEqual(JSON.parse(read(out, 'app.json')), { pages: [PAGE], window: { a: 2, b: 1, list: [3, 2] }, subPackages: own.subpackages })
    assert.deepEqual([Object.keys(JSON.parse(read(out, 'b/p.json'))), homesOf(out, 'FOUND')], [['usingComponents'], ['b']])
    assert.match(read(out, `${componentOf(out, 'b/p', 'c')}.js`), /FOUND/)
  })
}

test("`static` keeps other platforms' files out, and they come back with a restore", () => {
  const rules = [['native/', ['mini-ios']], ['**/*.android.png', ['mini-android']], ['img/', ['mini-weixin']]]
  const names = ['native/a.png', 'img/b.android.png', 'img/b.png', 'natives.png']
  const dir = project({ ...ON, 'app.js': `App({})\n${branches('MP', '', '')}`, ...appJson({ static: rules.map(([pattern, platforms]) => ({ pattern, platforms })) }), ...Object.fromEntries(names.map(name => [name, 'PNG'])) })
  const before = tree(dir)
  placeInPlace(dir, '--in-place')
  assert.deepEqual(names.filter(name => exists(dir, name)), ['img/b.png', 'natives.png'])
  succeeds(['restore', dir])
  assert.deepEqual(tree(dir), before)
})

test('hotcode sees only the branches of WeChat', async t => {
  const code = `${branches('MP', `const cold = () => ${bulk('WX')}`, `const cold = () => ${bulk('IOS')}`)}App({ cold }); export {}`
  const out = place(await trained('split', project({ ...ON, 'app.js': code }), () => {})), host = launch(t, out)
  await host.idle()
  assert.deepEqual([host.app.cold(), homesOf(out, 'WX ').includes('')], [bulkText('WX'), false])
})
