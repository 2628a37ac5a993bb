import assert from 'node:assert/strict'
import { parse } from 'acorn'
import { scripts } from './inspect.mjs'
import { scriptReader } from './transpiler.mjs'

/** As a phone gets it, each of `names` must parse as CommonJS of that year, which also rules out raw ESM. */
export function assertEdition(dir, ecmaVersion, names = scripts(dir)) {
  assert.notEqual(names.length, 0, 'there is no script to parse')
  const read = scriptReader(dir)
  for (const file of names) {
    assert.doesNotThrow(() => parse(read(file), { ecmaVersion, allowReturnOutsideFunction: true }), `${file} is not ES${ecmaVersion}`)
  }
}
