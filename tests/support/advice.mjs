// The law of advice: make a change that vpt offers, place again, and main loses what vpt said.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { vpt } from './cli.mjs'
import { exists, read } from './inspect.mjs'
import { scratch } from './scratch.mjs'
import { write } from './skeleton.mjs'

const CONFIG = 'vpt.config.json'

/** An app that is too large has a plan too. */
export const planOf = (dir, ...flags) => JSON.parse(vpt(['place', dir, '--dry-run', '--json', ...flags]).stdout)

export const fileInMain = (plan, input) => plan.packages[0].files.find(file => file.input === input)

/** `settings` and `edits` in short, such as `async` or `app.js:2 lib/a.js:1`. */
export const demandsOf = ({ settings, edits }) => [...Object.keys(settings), ...edits.map(({ file, line }) => (line === null ? file : `${file}:${line}`))].join(' ')

/** Each change of `plan`, once. */
export function changesOf(plan) {
  const all = [...plan.changes, ...plan.packages[0].files.flatMap(file => file.change ?? [])]
  return [...new Map(all.map(change => [change.text, change])).values()]
}

/**
 * Makes `change`, which is of the plan `before`, in a copy of `dir`, and holds the new plan against what was promised.
 * `edited` has the files as the user would leave them, with null for one that is gone. Returns the new plan.
 */
export function assertKeptPromise(dir, before, change, edited = {}) {
  const copy = scratch('changed'), config = exists(dir, CONFIG) ? JSON.parse(read(dir, CONFIG)) : {}
  fs.cpSync(dir, copy, { recursive: true })
  write(copy, { [CONFIG]: JSON.stringify({ ...config, ...change.settings }) })
  for (const [file, text] of Object.entries(edited)) {
    if (text === null) fs.rmSync(path.join(copy, file))
    else write(copy, { [file]: text })
  }
  const after = planOf(copy), lost = before.packages[0].bytes - after.packages[0].bytes
  // A setting is tried as it stands. An edit is only near to the user's.
  const slack = change.edits.length ? Math.max(5120, Math.abs(lost) / 10) : 0
  assert.ok(Math.abs(lost - change.bytes) <= slack, `"${change.text}" promised ${change.bytes} bytes, and main lost ${lost}`)
  const stillMoved = after.movedPages.map(page => page.route)
  assert.deepEqual(change.pages.toSorted(), before.movedPages.map(page => page.route).filter(route => !stillMoved.includes(route)).sort())
  return after
}
