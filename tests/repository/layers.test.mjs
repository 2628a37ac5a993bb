// The crate keeps to the layers of docs/architecture.md. Each rule is also tried on a source that breaks it.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, files, read } from '../support/index.mjs'
import { circlesIn, usesIn } from '../support/layers.mjs'

const SOURCE = path.join(ROOT, 'src')
const SOURCES = Object.fromEntries(files(SOURCE).filter(file => file !== 'main.rs').map(file => [file, read(SOURCE, file)]))
const LAYERS = [...read(ROOT, 'docs/architecture.md').matchAll(/^\| `src\/(\w+)\/`/gm)].map(([, name]) => name)
const rankOf = file => LAYERS.indexOf(file.split('/')[0])

const RULES = {
  'a layer uses only those above it': {
    offenders: sources => usesIn(sources).filter(({ from, to }) => rankOf(to) > rankOf(from)).map(({ file }) => file),
    // None of these makes a circle.
    breaches: { 'codec/mod.rs': 'use crate::input::Project;', 'advice/mod.rs': 'use crate::{base::path, store::read_file};', 'hot/mod.rs': 'fn f() { super::report::print("") }' },
  },
  'no modules use each other in a circle': {
    offenders: sources => circlesIn(usesIn(sources)).map(([module]) => (`${module}.rs` in sources ? `${module}.rs` : `${module}/mod.rs`)),
    breaches: { 'place/assign/mod.rs': 'use crate::place::emit::Output;' },
  },
  'only the store and the command line open files': {
    offenders: sources => Object.keys(sources).filter(file => !/^(store|cli)\//.test(file) && /\b(fs|walkdir)::|\bstd::(\{[^;]*)?\bfs\b/.test(sources[file])),
    breaches: { 'place/mod.rs': 'use std::{fs, io};', 'graph/mod.rs': 'fn f() { std::fs::read("a"); }' },
  },
  'hotcode knows nothing of placing': {
    offenders: sources => usesIn(sources).filter(({ file, to }) => /^passes\/(hotcode|mover)\//.test(file) && to === 'place').map(({ file }) => file),
    breaches: { 'passes/hotcode/mod.rs': 'use crate::place::Settings;' },
  },
}

test('the table has each directory of the source', () => {
  assert.deepEqual(LAYERS.toSorted(), [...new Set(Object.keys(SOURCES).filter(file => file !== 'lib.rs').map(file => file.split('/')[0]))].sort())
})

for (const [rule, { offenders, breaches }] of Object.entries(RULES)) {
  test(rule, () => assert.deepEqual(offenders(SOURCES), []))

  test(`${rule}: a breach is found`, () => {
    for (const [file, line] of Object.entries(breaches)) assert.ok(offenders({ ...SOURCES, [file]: `${line}\n${SOURCES[file]}` }).includes(file), line)
  })
}
