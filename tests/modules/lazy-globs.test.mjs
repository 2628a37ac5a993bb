// Which chunks --lazy names, and which it refuses.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, place, project, refuses } from '../support/index.mjs'
import { launchTraced, traced } from '../support/modes.mjs'
import { metafile } from '../support/plans.mjs'

const FILES = traced({
  'app': `import { a } from './common/a-1.js'; import { b } from './common/b-2.js'; App({ use: () => a + b })`,
  'common/a-1': 'export const a = 1',
  'common/b-2': 'export const b = 2',
})
const CONFIG = { 'vpt.config.json': '{ "lazy": ["common/b-*.js"] }' }

const CHOICES = {
  'a glob names chunks by module ID': [{}, ['--lazy', 'common/a-*.js'], ['common/a-1']],
  'one glob may name several': [{}, ['--lazy', 'common/*'], ['common/a-1', 'common/b-2']],
  'with a manifest, a glob may name a source': [metafile({ 'common/b-2.js': { 'node_modules/big/index.js': 10 } }), ['--lazy', 'node_modules/big/**'], ['common/b-2']],
  'vpt.config.json can give the globs': [CONFIG, [], ['common/b-2']],
  'the flag wins over vpt.config.json': [CONFIG, ['--lazy', 'common/a-*.js'], ['common/a-1']],
}
for (const [name, [more, flags, lazy]] of Object.entries(CHOICES)) {
  test(name, t => {
    const { app, ran } = launchTraced(t, place(project({ ...FILES, ...more }), ...flags))
    assert.deepEqual([ran(), app.use(), ran()], [['common/a-1', 'common/b-2', 'app'].filter(module => !lazy.includes(module)), 3, lazy])
  })
}

const behindImport = modules => traced({ app: `App({ load: () => import('./main.js') })`, main: `export { v } from './heavy.js'`, ...modules })

const REFUSED = {
  'a glob that matches nothing': [FILES, ['common/c-*.js'], 'common/c-*.js'],
  'a glob that matches nothing, beside one that does': [FILES, ['common/a-*.js', 'absent.js'], 'absent.js'],
  'a malformed glob': [FILES, ['common/[a'], 'common/[a'],
  'the app': [FILES, ['app.js'], 'app.js cannot be lazy', 'entry'],
  'a page': [FILES, ['pages/**'], `${PAGE}.js cannot be lazy`, 'entry'],
  'a chunk that registers a page': [traced({ app: 'App({})', [PAGE]: `export { v } from '../../heavy.js'`, heavy: 'Page({}); export const v = 1' }), ['heavy.js'], 'heavy.js cannot be lazy', PAGE],
  'a chunk on a cycle': [behindImport({ heavy: `import './other.js'; export const v = 1`, other: `import './heavy.js'` }), ['heavy.js'], 'heavy.js cannot be lazy', 'cycle with other.js'],
  'a chunk that awaits': [behindImport({ heavy: 'export const v = await 1' }), ['heavy.js'], 'heavy.js cannot be lazy', 'await in heavy.js'],
  'a chunk that reaches an await': [behindImport({ heavy: `export * from './slow.js'`, slow: 'export const v = await 1' }), ['heavy.js'], 'heavy.js cannot be lazy', 'await in slow.js'],
}
for (const [name, [files, globs, ...parts]] of Object.entries(REFUSED)) {
  test(`${name} is refused`, () => {
    const dir = project(files)
    refuses(dir, ['place', dir, ...globs.flatMap(glob => ['--lazy', glob])], ...parts)
  })
}
