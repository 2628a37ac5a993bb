// What a new user tries either works, or is refused with a way on that works.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { PAGE, appJson, exists, files, launch, lazyApp, mentions, place, placeInPlace, project, projectFile, read, refuses, scratch, succeeds, tree, unit, vpt, write, writeProject } from '../support/index.mjs'

const POSIX = { skip: process.platform === 'win32' && 'Windows has no such permissions' }
const NATIVE = { ...lazyApp(), ...projectFile({ es6: true }) }
const errorsOf = dir => JSON.parse(vpt(['place', dir, '--out', scratch(), '--json']).stdout).diagnostics.filter(({ severity }) => severity === 'error')

for (const litter of ['.DS_Store', 'Thumbs.db', 'project.private.config.json']) {
  test(`a dist that holds only ${litter} can be written`, async t => {
    const dir = project({ ...NATIVE, [`dist/${litter}`]: '{}' }), out = path.join(dir, 'dist')
    succeeds(['place', dir, '--out', out])
    assert.equal((await launch(t, out).app.load()).mark, 'LAZY_MARK')
  })
}

test('after an edit in the output, the command that the refusal gives works, and the edit is kept', async t => {
  const dir = project(NATIVE), out = path.join(dir, 'my dist'), build = ['place', '.', '--out', 'my dist']
  succeeds(build, { cwd: dir })
  for (const edit of ['FIRST', 'SECOND']) {
    fs.appendFileSync(path.join(out, 'app.js'), `\n// ${edit}`)
    const { status, stderr } = vpt(build, { cwd: dir })
    assert.equal(status, 1)
    mentions(stderr, 'app.js', 'vpt place . --out "my dist" --force')
    succeeds([...build, '--force'], { cwd: dir })
    succeeds(build, { cwd: dir })
  }
  assert.deepEqual(files(out).filter(file => /FIRST|SECOND/.test(read(out, file))), ['app.js.edited', 'app.js.edited.edited'])
  assert.equal((await launch(t, out).app.load()).mark, 'LAZY_MARK')
})

test('--report replaces an earlier report, and no other file', () => {
  const dir = project({ ...NATIVE, 'notes.html': '<p>mine</p>' }), args = name => ['place', dir, '--out', scratch(), '--report', path.join(dir, name)]
  for (const name of ['notes.html', 'app.js']) refuses(dir, args(name), name, 'no report')
  for (let run = 0; run < 2; run++) succeeds(args('size.html'))
})

const modeOf = (dir, name) => fs.statSync(path.join(dir, name)).mode & 0o077

test('a private file stays private, in the output, in the record and after a restore', POSIX, () => {
  const dir = project({ ...lazyApp(), 'app.js': `App({ secret: require('./secret.js') })`, 'secret.js': `export const key = 'KEY'`, 'certs/client.cer': 'KEY' })
  for (const name of ['secret.js', 'certs/client.cer']) fs.chmodSync(path.join(dir, name), 0o600)
  const out = place(dir)
  assert.deepEqual([modeOf(out, 'secret.js'), modeOf(out, 'certs/client.cer'), modeOf(placeInPlace(dir), 'vpt.lock')], [0, 0, 0])
  succeeds(['restore', dir])
  assert.equal(modeOf(dir, 'secret.js'), 0)
})

test('a cloud function is copied whole, and the keys of the project are not', () => {
  const dir = scratch(), own = ['.env', 'apiclient.key', 'config.test.js', 'index.js', 'package.json'].map(name => `cloud/pay/${name}`)
  writeProject(path.join(dir, 'mini'), { 'app.js': 'App({})', 'upload.pem': 'KEY' })
  write(dir, { ...projectFile({}, { miniprogramRoot: 'mini/', cloudfunctionRoot: 'cloud/' }), 'private.wx0.key': 'KEY', ...Object.fromEntries(own.map(name => [name, '{}'])) })
  const out = place(dir)
  assert.deepEqual([files(out).filter(file => file.startsWith('cloud/')), files(out).filter(file => read(out, file) === 'KEY')], [own, []])
})

test('TypeScript that tsc has not built gets one error, which names tsc', () => {
  const dir = scratch(), routes = ['a/p', 'b/p', 'c/p']
  write(dir, Object.assign({ ...projectFile({ es6: true }), ...appJson({ pages: routes }), 'app.ts': 'App({})' }, ...routes.map(route => ({ [`${route}.ts`]: 'Page({})', [`${route}.wxml`]: '' }))))
  const errors = errorsOf(dir)
  assert.equal(errors.length, 1)
  mentions(JSON.stringify(errors), 'tsc')
})

for (const [host, extension] of Object.entries({ Alipay: 'axml', Douyin: 'ttml', QQ: 'qml', Baidu: 'swan', Kuaishou: 'ksml', JD: 'jxml', Xiaohongshu: 'xhsml' })) {
  test(`a build for ${host} is refused by that name`, () => {
    const dir = scratch()
    write(dir, { ...appJson(), 'app.js': 'App({})', [`${PAGE}.js`]: 'Page({})', [`${PAGE}.${extension}`]: '<view/>' })
    assert.deepEqual(errorsOf(dir).map(({ message }) => message.includes(`for ${host}`)), [true])
  })
}

for (const [layout, sources, dist] of [['its CLI', 'src/', 'dist'], ['HBuilderX', '', 'unpackage/dist']]) {
  test(`the root of a uni-app project of ${layout} names the production build, and that command works`, () => {
    const dir = scratch(), build = `${dist}/build/mp-weixin`
    write(dir, { [`${sources}pages.json`]: '{}', [`${sources}manifest.json`]: '{}' })
    writeProject(path.join(dir, dist, 'dev/mp-weixin'), lazyApp())
    mentions(vpt(['place', '.'], { cwd: dir }).stderr.replaceAll('\\', '/'), 'build it for release', `vpt place ${build}`)

    writeProject(path.join(dir, build), { ...NATIVE, 'common/vendor.js': 'wx.createSubpackageApp = 0', ...unit(PAGE, 'Page({})') })
    const before = tree(dir), { stderr } = vpt(['place', '.'], { cwd: dir })
    assert.deepEqual([tree(dir), /build it/.test(stderr)], [before, false])
    succeeds(/^\s*vpt (place .*)$/m.exec(stderr)[1].split(' '), { cwd: dir })
    assert.ok(exists(dir, `${build}/vpt.lock`))
  })
}
