// `import.meta.hot` where there is no hot reload.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { holders, launch, place, plain, project, projectFile } from '../support/index.mjs'

const GUARDED = {
  'an if': ['if (import.meta.hot) { GONE_MARK() }', 0],
  'an if with an else': ['if (import.meta.hot) GONE_MARK()\nelse result = 1', 1],
  'an if that is the body of another': ['if (result) if (import.meta.hot) GONE_MARK(); else result = 1; else result = 2', 2],
  'a test with an effect': ['if (++result && import.meta.hot) GONE_MARK()', 1],
  'a variable that only the guarded code declares': ['if (import.meta.hot) { var [a, b] = GONE_MARK() }\nresult = [a, b]', [null, null]],
  'an optional call after a line with no semicolon': ['result = 3\nimport.meta.hot?.accept(GONE_MARK).data.x\n;[result] = [result + 1]', 4],
  'a value': ['result = [typeof import.meta.hot, import.meta.hot?.data.GONE_MARK ?? 5, import.meta["hot"] && GONE_MARK]', ['undefined', 5, null]],
  'a choice': ['result = import.meta.hot ? GONE_MARK : 6', 6],
  'an import() in it': [`if (import.meta.hot) import('./tools.js')`, 0],
}

for (const [dialect, settings] of Object.entries({ exact: {}, transpiled: projectFile({ es6: true }) })) {
  for (const [form, [code, expected]] of Object.entries(GUARDED)) {
    test(`${dialect}: ${form}`, t => {
      const out = place(project({ ...settings, 'app.js': `let result = 0\n${code}\nApp({ result }); export {}`, 'tools.js': 'GONE_MARK()' }))
      assert.deepEqual([plain(launch(t, out).app.result), holders(out, 'GONE_MARK')], [expected, []])
    })
  }
}

test('in TypeScript, and with no runtime for its sake', t => {
  const code = `const result: string = typeof import.meta.hot\nif (import.meta.hot) import.meta.hot!.accept('GONE_MARK')\nApp({ result })`
  const out = place(project({ ...projectFile({ es6: true, useCompilerPlugins: ['typescript'] }), 'app.ts': code }))
  assert.deepEqual([launch(t, out).app.result, holders(out, 'GONE_MARK'), holders(out, 'importSync')], ['undefined', [], []])
})
