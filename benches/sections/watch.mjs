// --watch on bigapp: the time to write out a change to one small chunk, and memory over many of them.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { read, scratch, write } from '../../tests/support/index.mjs'
import { watch } from '../../tests/support/watch.mjs'
import { DIST, manifest } from '../support/bigapp.mjs'
import { atMost, megabytes, ms, number, percent, table } from '../support/markdown.mjs'
import { median } from '../support/statistics.mjs'

const REBUILDS = 1000
const MEMORY_AFTER = [1, 10, 100, 250, 500, 750, REBUILDS]
const MOST_OF_FULL = 0.1

const residentBytes = pid => 1024 * execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })

/** Calls `use(placed, pid)` on a new watcher. `placed(n)` waits for its nth placement, counted from 0. */
async function watching(dir, use) {
  const { until, runs, pid, stop } = watch([dir, '--out', scratch(), '--watch'])
  try {
    return await use(n => until(() => runs()[n] ?? assert.fail(`no placement ${n}`)), pid)
  } finally {
    await stop()
  }
}

export default async function () {
  const dir = scratch('dist'), chunk = manifest['src/features/counter.js'].file, code = read(DIST, chunk)
  fs.cpSync(DIST, dir, { recursive: true })

  const fullRuns = [], rebuilds = [], memory = {}
  while (fullRuns.length < 5) fullRuns.push((await watching(dir, placed => placed(0))).ms)

  await watching(dir, async (placed, pid) => {
    await placed(0)
    for (let n = 1; n <= REBUILDS; n++) {
      // New text each time, so that a cache which never forgets would show.
      write(dir, { [chunk]: `${code}\nconsole.log(${n})` })
      const run = await placed(n)
      assert.ok(run.changed, `rebuild ${n} changed nothing`)
      rebuilds.push(run.ms)
      if (MEMORY_AFTER.includes(n)) memory[number(n)] = residentBytes(pid)
    }
  })

  const [full, rebuild] = [Math.min(...fullRuns), median(rebuilds)]
  return [
    table([{
      'Full run, best of 5': ms(full, 1),
      [`A change to ${code.length} bytes, median of ${number(REBUILDS)}`]: ms(rebuild, 1),
      'Share': percent(rebuild / full),
      'Target': atMost(rebuild / full, MOST_OF_FULL, percent),
    }]),
    table(Object.entries(memory).map(([after, bytes]) => ({ 'After rebuild': after, 'Resident memory': megabytes(bytes, 1) }))),
  ]
}
