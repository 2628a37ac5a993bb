// No command rewrites what looks like source, unless it is told to.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { bulk, train } from '../support/hotcode.mjs'
import { PAGE, exists, launch, lazyApp, mentions, placeInPlace, project, projectFile, refuses, scratch, succeeds, tree, vpt, write, writeProject } from '../support/index.mjs'

const APP = { ...lazyApp(), 'app.js': `App({ load: () => import('./common/lazy.js'), cold() { return ${bulk('COLD')} } })`, 'draft.js': 'export {}' }
const profile = await train(project(APP), app => app.load())
const COMMANDS = [['place'], ['hotcode', 'slot'], ...['split', 'remove', 'debug'].map(name => ['hotcode', name, '--profile', profile])]

/** Makes `repository` one, and has it track `paths`. */
function track(repository, ...paths) {
  for (const args of [['init', '--quiet'], ['add', '--force', ...paths]]) execFileSync('git', args, { cwd: repository, stdio: 'ignore' })
  return repository
}

for (const command of COMMANDS) {
  test(`${command.slice(0, 2).join(' ')} refuses what git tracks, and --in-place overrules that`, () => {
    const dir = track(project(APP), '.'), before = tree(dir)
    refuses(dir, [...command, dir], 'looks like source', 'git tracks app.js', '--out', '--in-place')
    succeeds([...command, dir, '--in-place'])
    assert.notDeepEqual(tree(dir), before)
    refuses(dir, [...command, dir], 'looks like source')
    succeeds(['restore', dir])
    assert.deepEqual(tree(dir), before)
  })
}

const SIGNS = {
  'package.json': { 'package.json': '{}' },
  'tsconfig.json': { 'tsconfig.json': '{}' },
  'vite.config.ts': { 'vite.config.ts': 'export default {}' },
  '.eslintrc.js': { '.eslintrc.js': 'module.exports = {}' },
  [`${PAGE}.ts`]: { [`${PAGE}.ts`]: 'Page({})', ...projectFile({ useCompilerPlugins: ['typescript'] }) },
}
for (const [sign, files] of Object.entries(SIGNS)) {
  test(`${sign} is a sign of source`, () => {
    const dir = project({ ...APP, ...files })
    refuses(dir, ['place', dir], 'looks like source', sign)
  })
}

test('a native project is source though git does not track it', () => {
  const dir = project({ ...APP, ...projectFile({ minified: true }) })
  refuses(dir, ['place', dir], 'looks like source', 'DevTools project', '--out')
  execFileSync('git', ['init', '--quiet'], { cwd: dir })
  for (const command of COMMANDS) refuses(dir, [...command, dir], 'looks like source')
})

test("so is the app's directory in a project from DevTools' template", () => {
  const dir = scratch(), app = path.join(dir, 'miniprogram')
  writeProject(app, APP)
  write(dir, projectFile({}, { miniprogramRoot: 'miniprogram/' }))
  for (const given of [dir, app]) refuses(dir, ['place', given], 'looks like source')
})

test("in a bundler's output, the project files, miniprogram_npm and Less are no sign", () => {
  const npm = { 'miniprogram_npm/x/index.js': '', 'miniprogram_npm/x/package.json': '{}', 'miniprogram_npm/x/x.ts': '', 'miniprogram_npm/x/x.wxml': '' }
  const manifest = { '.vite/manifest.json': JSON.stringify({ 'src/app.js': { file: 'app.js', isEntry: true } }) }
  const dir = project({ ...APP, ...npm, ...manifest, ...projectFile({ useCompilerPlugins: ['less'] }), 'project.private.config.json': '{}', 'app.less': '' })
  assert.ok(exists(placeInPlace(track(dir, 'project.config.json', 'miniprogram_npm', 'app.less')), 'vpt.lock'))
})

test('in a repository, what counts is whether git tracks the scripts', () => {
  const dir = project(APP), repository = path.dirname(dir)
  write(repository, { 'package.json': '{}', 'src/app.js': '' })
  track(repository, 'package.json', 'src')
  placeInPlace(dir)
  track(repository, 'dist')
  refuses(dir, ['place', dir], 'git tracks')
})

test('what vpt wrote with --out is never source', () => {
  const out = scratch()
  succeeds(['hotcode', 'slot', project({ ...APP, 'package.json': '{}' }), '--out', out])
  track(out, '.')
  for (const command of COMMANDS) succeeds([...command, out])
})

test('the command that the refusal shows works', async t => {
  const dir = project({ ...APP, 'package.json': '{}', 'dist/mine.txt': 'mine' })
  const [, shown] = /^\s*vpt (place .*)$/m.exec(vpt(['place', '.', '--quiet'], { cwd: dir }).stderr)
  assert.equal(shown, 'place . --quiet --out dist2')
  succeeds(shown.split(' '), { cwd: dir })
  assert.equal((await launch(t, path.join(dir, 'dist2')).app.load()).mark, 'LAZY_MARK')
})

test('a dry run and a question rewrite nothing, and so are not refused', () => {
  const dir = project({ ...APP, 'package.json': '{}' }), before = tree(dir)
  succeeds(['place', dir, '--dry-run'])
  mentions(succeeds(['why', 'lazy.js', dir]).stdout, 'common/lazy.js')
  assert.deepEqual(tree(dir), before)
})

test('a dry run does not count what --out has written', () => {
  const dir = project({ ...APP, ...projectFile({}), 'logo.png': 'x'.repeat(300_000) })
  const main = () => JSON.parse(succeeds(['place', dir, '--dry-run', '--json']).stdout).packages[0].bytes, before = main()
  succeeds(['place', dir, '--out', path.join(dir, 'dist')])
  assert.equal(main(), before)
})

test('`inPlace` in vpt.config.json does what the flag does', () => {
  const dir = project({ ...APP, 'package.json': '{}', 'vpt.config.json': '{ "inPlace": true }' })
  assert.ok(exists(placeInPlace(dir), 'vpt.lock'))
})
