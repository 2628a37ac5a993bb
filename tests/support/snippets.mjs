// Reads fixtures/lowering/*.txt. A snippet reports values with `log`, and errors with `attempt`.
//   # name        starts a snippet, which runs as a module and as CommonJS; `# module: name` and `# script: name` choose one
//   --- file.js   starts another file of the snippet
//   => [1, 2]     the values to expect, for syntax that the oldest supported Node lacks
import path from 'node:path'
import { ROOT } from './binary.mjs'
import { files, read } from './inspect.mjs'

const DIR = path.join(ROOT, 'fixtures', 'lowering')

function parseSnippet(text) {
  const [, only, name, body, expected] = /^(?:(module|script): )?(.*)\n([^]*?)(?:^=> (.*)\n)?(?![^])/m.exec(text)
  const [main, ...others] = body.split(/^--- (.*)\n/m)
  const siblings = Object.fromEntries(others.flatMap((file, i) => (i % 2 ? [] : [[file, others[i + 1]]])))
  return (only ? [only] : ['module', 'script']).map(form => ({
    name, form, expected: expected && JSON.parse(expected),
    files: { 'main.js': form === 'module' ? `${main};export {}\n` : main, ...siblings },
  }))
}

export const SNIPPETS = files(DIR)
  .flatMap(file => read(DIR, file).replaceAll('\r\n', '\n').split(/^# /m).slice(1).flatMap(parseSnippet))
  .map((snippet, i) => ({ ...snippet, dir: `case${i}` }))

export const filesOf = ({ dir, files }) => Object.fromEntries(Object.entries(files).map(([file, code]) => [`${dir}/${file}`, code]))
