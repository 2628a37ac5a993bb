import assert from 'node:assert/strict'
import { parse } from 'acorn'
import { read, scripts } from './inspect.mjs'

/** Each of `names` must parse as CommonJS of that year, which also rules out raw ESM. */
export function assertEdition(dir, ecmaVersion, names = scripts(dir)) {
  assert.notEqual(names.length, 0, 'there is no script to parse')
  for (const file of names) {
    assert.doesNotThrow(() => parse(read(dir, file), { ecmaVersion, allowReturnOutsideFunction: true }), `${file} is not ES${ecmaVersion}`)
  }
}
