// A model of DevTools with hot reload on. It runs an entry again whose own file has changed, and restarts for app.js, app.wxss
// and JSON. Every other script stays as it was at the last restart.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { boot } from './host.mjs'
import { exists, files, project, scratch, write } from './index.mjs'
import { watch } from './watch.mjs'

const RESTARTS = /^app\.(js|wxss)$|\.json$/

/** The files of `dir`, but for vpt's record and source maps. */
export const snapshot = dir => Object.fromEntries(files(dir).filter(file => !/\.(lock|map)$/.test(file)).map(file => [file, fs.readFileSync(path.join(dir, file), 'utf8')]))

/** A directory that holds `all`. */
export function compiled(all) {
  const dir = scratch()
  write(dir, all)
  return dir
}

/**
 * Opens the output `out`. An event is the files that have changed, with all files as they then were.
 *   start    (dir) => a host, or something that has one as `host`
 *   replays  whether a reloaded page gets a new instance, as it does unless glass-easel renders it
 */
export function openInDevTools(t, out, { start = boot, replays = true } = {}) {
  let seen = snapshot(out), dir
  const tools = {
    restarts: -1,
    get host() { return tools.run.host ?? tools.run },
    /** The instance of `route` that was opened last. */
    page: route => tools.host.shown.findLast(visit => visit.route === route).page,
    restart(all) {
      tools.restarts++
      tools.run = start((dir = compiled(all)))
      t.after(tools.host.close)
    },
    nextEvent() {
      const all = snapshot(out), changed = Object.keys({ ...seen, ...all }).filter(file => seen[file] !== all[file])
      seen = all
      return { changed, all }
    },
    async deliver({ changed, all }) {
      if (changed.some(file => RESTARTS.test(file))) return tools.restart(all)
      for (const file of changed.filter(name => name.endsWith('.js'))) {
        const name = file.slice(0, -'.js'.length)
        assert.ok(`${name}.wxml` in all, `${file} has changed, and DevTools may restart for that or ignore it`)
        write(dir, { [file]: all[file] })
        tools.host.reload(name, replays)
      }
      await tools.host.idle()
    },
  }
  tools.restart(seen)
  return tools
}

/** Watches a project of `sources`, and opens the output. `write` gives the event of a save, and `save` also delivers it. */
export async function develop(t, sources, { flags = [], out = scratch(), ...options } = {}) {
  const dir = project(sources)
  let watcher
  async function startWatcher() {
    await watcher?.stop()
    watcher = watch([dir, '--out', out, '--watch', ...flags])
    await watcher.until(() => assert.ok(watcher.runs().length))
  }
  t.after(() => watcher.stop())
  await startWatcher()
  const tools = openInDevTools(t, out, options)

  /** Does `action`, and waits for a placement that has changed something. */
  async function after(action) {
    const [before, told] = [watcher.runs().length, watcher.printed.stdout.length]
    action()
    await watcher.until(() => assert.ok(watcher.runs().slice(before).some(run => run.changed)))
    tools.printed = watcher.printed.stdout.slice(told)
    return tools.nextEvent()
  }
  return Object.assign(tools, {
    dir, out, after,
    write: changes => after(() => write(dir, changes)),
    async save(changes) {
      const event = await tools.write(changes)
      await tools.deliver(event)
      return event.changed
    },
    async saveBroken(changes) {
      const told = watcher.printed.stderr.length
      write(dir, changes)
      await watcher.until(() => assert.match(watcher.printed.stderr.slice(told), /error/))
      return tools.nextEvent().changed
    },
    async restartWatcher() {
      await startWatcher()
      await tools.deliver(tools.nextEvent())
    },
  })
}

/** For a bundler's `watcher`, which tells nothing: waits until `out` has `text`, and has come to rest. */
export async function written(watcher, out, text) {
  let last
  await watcher.until(() => {
    const [before, now] = [last, (last = snapshot(out))]
    assert.ok(Object.values(now).some(content => content.includes(text)), `no ${text} yet`)
    assert.ok(isDeepStrictEqual(before, now) && !exists(out, 'vpt-staging'))
  })
}
