// Files as people and Windows save them give the clean result, or a message that names the cause.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bulk, hotcode, saved, textOf, train } from '../support/hotcode.mjs'
import { PAGE, appJson, lazyApp, mentions, place, project, refuses, refusesProject, scratch, scripts, tree, unit, vpt } from '../support/index.mjs'

const SETTINGS = {
  'app.json': { pages: [PAGE], window: { navigationBarTitleText: '微信' }, subPackages: [{ root: 'shop', pages: ['cart'], independent: true }] },
  [`${PAGE}.json`]: { usingComponents: { box: '/ui/盒' }, componentPlaceholder: { box: 'view' } },
  'project.config.json': { description: '项目', setting: { es6: true } },
}
const APP = {
  ...lazyApp(), ...unit('shop/cart', 'export default {}'), ...unit('ui/盒', 'export default {}', { component: true }),
  ...Object.fromEntries(Object.entries(SETTINGS).map(([name, value]) => [name, JSON.stringify(value, null, 2)])),
}
const code = dir => tree(dir, scripts(dir))
const utf16 = text => Buffer.from('\ufeff' + text, 'utf16le')

const SAME = {
  'a byte order mark and CRLF': text => '\ufeff' + text.replaceAll('\n', '\r\n'),
  'CR and blank lines': text => text.replaceAll('\n', '\r') + '\r \r',
  'escaped Chinese': text => text.replace(/[^\n -~]/g, char => `\\u${char.charCodeAt(0).toString(16)}`),
}
const REFUSED = {
  'UTF-16': [utf16, 'UTF-16'],
  'GBK': [text => Buffer.from(text.replace(/[^\n -~]/g, '\xd0\xc5'), 'latin1'), 'GBK'],
  'a full-width colon': [text => text.replace(':', '：'), 'ASCII punctuation'],
  'a trailing comma': [text => text.replace(/\n}$/, ',\n}'), 'trailing comma'],
}
for (const name of Object.keys(SETTINGS)) {
  for (const [how, save] of Object.entries(SAME)) {
    test(`${name} with ${how}`, () => assert.deepEqual(code(place(project({ ...APP, [name]: save(APP[name]) }))), code(place(project(APP)))))
  }
  for (const [how, [save, cause]] of Object.entries(REFUSED)) {
    test(`${name} with ${how} is refused`, () => void refusesProject({ ...APP, [name]: save(APP[name]) }, name, cause))
  }
}

const QUOTED = {
  independent: appJson({ subPackages: [{ root: 'shop', pages: ['cart'], independent: 'true' }] }),
  es6: { 'project.config.json': JSON.stringify({ setting: { es6: 'true' } }) },
}
for (const [key, files] of Object.entries(QUOTED)) {
  test(`"${key}": "true" is not silently taken for false`, () => {
    const out = scratch(), { status, stderr } = vpt(['place', project({ ...APP, ...files }), '--out', out])
    if (status !== 0 || stderr.includes(key)) mentions(stderr, key)
    else assert.ok(key === 'es6' ? tree(out)['project.config.json'].includes('babelSetting') : 'shop/vpt/runtime.js' in tree(out))
  })
}

test('a path with single backslashes is refused with the cure', () => {
  refusesProject({ ...APP, 'vpt.config.json': String.raw`{ "out": "..\placed" }` }, 'vpt.config.json', /backslash|`\/`/)
})

const dir = project({ 'app.js': `App({ cold() { return ${bulk('COLD')} } })` }), PROFILE = textOf(await train(dir, () => {}))

for (const [how, save] of Object.entries({ ...SAME, 'UTF-16': utf16 })) {
  test(`a profile with ${how}`, () => assert.deepEqual(code(hotcode('split', dir, '--profile', saved(save(PROFILE)))), code(hotcode('split', dir, '--profile', saved(PROFILE)))))
}

test("a profile with a merge's conflict markers is refused at their line", () => {
  refuses(dir, ['hotcode', 'split', dir, '--profile', saved(PROFILE.replace('\n', '\n<<<<<<< HEAD\n'), 'profile.json')], 'profile.json:2:', '<<<<<<<')
})
