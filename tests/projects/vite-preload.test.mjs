// Vite wraps each import() in a helper that expects a browser.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { bundle } from '../support/bundlers.mjs'
import { PAGE, launch, place, project, scratch, start } from '../support/index.mjs'

const SOURCES = {
  'app.js': `App({ styled: () => import('./styled.js'), broken: () => import('./broken.js') })`,
  'styled.js': `import './styled.css'; import { list } from './dep.js'; export const v = list(1)`,
  'styled.css': '.a { color: red }',
  'broken.js': `import { list } from './dep.js'; export const v = list(2); throw new Error('the real cause')`,
  'dep.js': 'export const list = (...items) => items.concat(items)',
}
// A second user moves the helper out of the entry, into a chunk of its own.
const SECOND_USER = { [`${PAGE}.js`]: `Page({ styled: () => import('../../styled.js') })` }

for (const [where, more] of [['an entry', {}], ['its own chunk', SECOND_USER]]) {
  for (const options of [{}, { minify: false }, { modulePreload: false }, { target: 'es2018' }]) {
    test(`the helper in ${where} neither touches the DOM nor hides an error: ${JSON.stringify(options)}`, async t => {
      const out = place(await bundle('vite', project({ ...SOURCES, ...more }), scratch('dist'), options))
      const host = launch(t, out)
      assert.deepEqual([...(await host.app.styled()).v], [1, 1])
      await assert.rejects(host.app.broken(), { message: 'the real cause' })
      await assert.rejects(launch(t, out, { failDownload: true }).app.styled(), /loadSubpackage:fail/)
    })
  }
}

test("the app's own listener for the helper's event is left alone", t => {
  const host = start(t, { 'app.js': `export const listen = (on, done) => { on('vite:preloadError', done); return 'listening' }; App({ listen })` })
  const events = []
  assert.equal(host.app.listen(name => events.push(name)), 'listening')
  assert.deepEqual(events, ['vite:preloadError'])
})
