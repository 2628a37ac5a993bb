// docs/errors.md lists exactly the errors that a running app can meet.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { parse } from 'acorn'
import { ROOT, files, read } from '../support/index.mjs'
import { nodes } from '../support/syntax.mjs'

const sources = (dir, extension) => files(path.join(ROOT, dir)).filter(file => file.endsWith(extension)).map(file => read(ROOT, `${dir}/${file}`))
const runtime = sources('runtime-js', '.js').flatMap(code => [...nodes(parse(code, { ecmaVersion: 'latest', sourceType: 'module' }))])

/** The text of a string or template, with `*` for each value. */
const textOf = node => node.value ?? node.quasis.map(quasi => quasi.value.cooked).join('*')
const given = (name, index) => runtime.filter(node => name.test(node.callee?.name ?? '') && node.arguments[index].type !== 'Identifier').map(node => textOf(node.arguments[index]))

// Three messages end in a reason that their callers give. Some of hotcode's callers are written by the Rust side.
const REASONS = {
  'vpt: *': given(/^failure$/, 1),
  'vpt: cannot unload *: *': given(/^refusal$/, 0),
  'hotcode block * *': [...given(/^(reportMiss|miss)$/, 1), ...sources('src/passes/hotcode', '.rs').flatMap(code => [...code.matchAll(/quote\(&format!\("(of \{\}[^"]*)"/g)].map(match => match[1].replace('{}', '*')))],
}

const thrown = given(/^([A-Z]\w*)?Error$/, 0)
  .map(message => message.replace(/; see .*/, ''))
  .flatMap(message => REASONS[message]?.map(reason => message.slice(0, -1) + reason) ?? [message])
const documented = [...read(ROOT, 'docs/errors.md').matchAll(/^\| `(.*?)` \|/gm)].map(match => match[1].replace(/\b(ID|N|PATH|NAME|KIND)\b|…/g, '*'))

test('each runtime error has an entry', () => {
  assert.ok(thrown.includes('vpt: cannot download *: *'))
  assert.deepEqual(thrown.filter(message => !documented.includes(message)), [])
})

test('each entry is of an error that exists', () => {
  // vpt passes a bare name, in quotes, where the runtime expects an ID.
  assert.deepEqual(documented.filter(message => !thrown.includes(message.replace('"*"', '*'))), [])
})
