// Training a build as a user would: slot, run, save the console, collect.
import fs from 'node:fs'
import path from 'node:path'
import vm from 'node:vm'
import { place, succeeds } from './cli.mjs'
import { boot } from './host.mjs'
import { read } from './inspect.mjs'
import { createRealm } from './realm.mjs'
import { scratch } from './scratch.mjs'

/** A string literal that makes a function worth removing or moving, and that `holders` can find. */
export const bulk = mark => `'${mark} ${'with enough text to be worth moving '.repeat(8)}'`

/** What `bulk(mark)` evaluates to. */
export const bulkText = mark => bulk(mark).slice(1, -1)

/** Timeouts pass a hundred times as fast, so that back-off does not slow the tests. */
export const HURRY = '{ const wait = setTimeout; setTimeout = (run, ms, ...args) => wait(run, ms / 100, ...args) }'

/** Runs a subcommand that writes a directory, and returns that. */
export function hotcode(command, dir, ...flags) {
  const out = scratch()
  succeeds(['hotcode', command, dir, '--out', out, ...flags])
  return out
}

export function saved(contents, name = 'console.txt') {
  const file = scratch(name)
  fs.writeFileSync(file, contents)
  return file
}

export function collect(log, profile = scratch('profile.json')) {
  succeeds(['hotcode', 'collect', '--profile', profile], { input: log })
  return profile
}

export const textOf = file => fs.readFileSync(file, 'utf8')
export const consoleText = host => host.logs.map(({ args }) => args.map(String).join(' ') + '\n').join('')

/** The errors that hotcode has logged. */
export const misses = host => host.logs.filter(({ level }) => level === 'error').flatMap(({ args }) => args.filter(arg => arg?.name === 'HotcodeError'))

export function thrownBy(action) {
  try {
    action()
  } catch (error) {
    return error
  }
  throw new Error('nothing was thrown')
}

/** Boots a placed build whose clock and lifecycle the test drives: `tick()` fires its intervals, and `hide()` hides it. */
export function bootDriven(dir, { wx, ...options } = {}) {
  const [onHide, intervals] = [[], []]
  const globals = { wx: { onAppHide: listener => onHide.push(listener), ...wx }, setInterval: (run, ms) => intervals.push({ run, ms }) }
  return { ...boot(dir, { globals, ...options }), intervals, tick: () => intervals.forEach(({ run }) => run()), hide: () => onHide.forEach(run => run()) }
}

/** The console of a placed, recording build after `use(app, host)`. */
export async function session(placed, use, options) {
  const host = bootDriven(placed, options)
  try {
    await use(host.app, host)
    host.hide()
    return consoleText(host)
  } finally {
    host.close()
  }
}

/** The path of a profile of `dir` after `use(app, host)`. `flags` go to slot. */
export const train = async (dir, use, ...flags) => collect(await session(place(hotcode('slot', dir, ...flags)), use))

/** Trains `dir`, and returns what `command` makes of it. */
export const trained = async (command, dir, use, ...flags) => hotcode(command, dir, '--profile', await train(dir, use), ...flags)

/** Runs a CommonJS file that has not been placed. */
export function runCommonJs(t, dir, entry, globals) {
  const realm = createRealm({ globals }), modules = new Map()
  t.after(realm.close)
  function load(file) {
    if (!modules.has(file)) {
      const module = { exports: {} }
      modules.set(file, module)
      const body = vm.compileFunction(read(dir, file), ['require', 'module', 'exports'], { filename: file, parsingContext: realm.context })
      body.call(module.exports, request => load(path.posix.join(path.posix.dirname(file), request)), module, module.exports)
    }
    return modules.get(file).exports
  }
  return { ...realm, exports: load(entry) }
}
