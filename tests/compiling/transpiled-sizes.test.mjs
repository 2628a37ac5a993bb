// vpt counts a script that it leaves to the tools as they will upload it. The peer is their Babel and terser.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { minify } from 'terser'
import { appJson, project, projectFile, read, scratch, succeeds, unit } from '../support/index.mjs'
import { formsApp } from '../support/transpiled/forms.mjs'
import { transpile } from '../support/transpiler.mjs'

function plan(files, setting) {
  const out = scratch()
  return { out, ...JSON.parse(succeeds(['place', project({ ...files, ...projectFile({ es6: true, ...setting }) }), '--out', out, '--json']).stdout) }
}

for (const minified of [true, false]) {
  test(`no form of syntax is counted short, ${minified ? '' : 'not '}minified`, async () => {
    const { out, packages: [main] } = plan(formsApp(), { minified })
    const ratios = []
    for (const file of main.files.filter(({ path }) => path.startsWith('forms/'))) {
      const es5 = transpile(read(out, file.path))
      ratios.push(file.bytes / (minified ? (await minify(es5, { toplevel: true })).code : es5).length)
      assert.ok(ratios.at(-1) >= 0.99, `${read(out, file.path).slice(0, 150)}: ${ratios.at(-1)}`)
    }
    const median = ratios.sort((a, b) => a - b)[ratios.length >> 1]
    assert.ok(ratios.length > 100 && median < 1.25, `the median is ${median}`)
  })
}

test("the tools' helpers count towards main, or towards a subpackage that runs without it", () => {
  const withHelpers = independent => {
    const { packages } = plan({ ...appJson({ subPackages: [{ root: 'a', pages: ['p'], independent }] }), 'app.js': 'App({})', ...unit('a/p', 'Page({ async go() {} })') })
    return packages.flatMap(({ files }) => files).filter(({ path }) => path.includes('@babel')).map(({ path, bytes }) => [path, bytes > 7000])
  }
  assert.deepEqual([withHelpers(false), withHelpers(true)], [[['@babel/runtime', true]], [['a/@babel/runtime', true]]])
})
