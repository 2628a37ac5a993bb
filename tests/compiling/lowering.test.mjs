// Lowering never changes behaviour: each snippet logs on the host model what it logs on Node.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { inspect } from 'node:util'
import { assertEdition } from '../support/editions.mjs'
import { launch, place, project, scripts } from '../support/index.mjs'
import { SNIPPETS, filesOf } from '../support/snippets.mjs'

const TARGETS = { 2018: [], 2020: ['--target', 'es2020'], 2021: ['--target', 'es2021'] }
const DISPOSE_SYMBOLS = `Symbol.dispose ??= Symbol('dispose'); Symbol.asyncDispose ??= Symbol('asyncDispose')`

// Text, since values of two realms are never strictly equal.
const show = value => (typeof value === 'function' ? `function ${value.name}` : inspect(value, { depth: 9 }))

function attempt(action) {
  try {
    return action()
  } catch (error) {
    return error.name
  }
}

/** What `run` logs through the globals that it is handed. A promise is logged as its value. */
async function logged(run) {
  const values = []
  await run({ attempt, log: (...more) => void values.push(...more.map(value => value?.then?.(show) ?? show(value))) })
  return Promise.all(values)
}

async function onNode(snippet) {
  if (snippet.expected) return snippet.expected.map(show)
  const dir = project({ ...snippet.files, 'package.json': JSON.stringify({ type: snippet.form === 'module' ? 'module' : 'commonjs' }) })
  return logged(globals => {
    Object.assign(globalThis, globals)
    return import(pathToFileURL(path.join(dir, 'main.js')))
  })
}

function build(snippets, flags) {
  const loader = ({ dir, form }) => `${dir}: () => ${form === 'module' ? 'import' : 'require'}('./${dir}/main.js')`
  return place(project(Object.assign({ 'app.js': `App({ ${snippets.map(loader)} })` }, ...snippets.map(filesOf))), ...flags)
}

/** One build for all. A refused batch is halved, so that a refusal fails only the snippet at fault. */
function buildAll(snippets, flags) {
  try {
    const out = build(snippets, flags), names = scripts(out)
    return snippets.map(snippet => [snippet, { out, names }])
  } catch (error) {
    if (snippets.length === 1) return [[snippets[0], { error }]]
    const half = snippets.length >> 1
    return [...buildAll(snippets.slice(0, half), flags), ...buildAll(snippets.slice(half), flags)]
  }
}

const builds = Object.entries(TARGETS).map(([year, flags]) => [Number(year), new Map(buildAll(SNIPPETS, flags))])

for (const snippet of SNIPPETS) {
  test(`${snippet.name} (${snippet.form})`, async t => {
    const expected = await onNode(snippet)
    assert.notEqual(expected.length, 0, 'the snippet logs nothing')
    for (const [year, placed] of builds) {
      const { out, names, error } = placed.get(snippet)
      assert.ifError(error)
      assertEdition(out, year, names.filter(file => file.includes(`${snippet.dir}/`)))
      const actual = await logged(globals => launch(t, out, { globals, prelude: DISPOSE_SYMBOLS }).app[snippet.dir]())
      assert.deepEqual({ year, values: actual }, { year, values: expected })
    }
  })
}

test('the runtime and the helpers keep to the edition too', () => {
  for (const [year, placed] of builds) {
    const { out, names } = placed.get(SNIPPETS[0])
    assertEdition(out, year, names.filter(file => !/case\d+\//.test(file)))
  }
})
