// A random history of one directory: builds, edits and commands. `twin` gets all of it but the commands.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { refuses, vpt } from '../cli.mjs'
import { createRandom } from '../graphs/random.mjs'
import { bulk } from '../hotcode.mjs'
import { exists, files, read } from '../inspect.mjs'
import { project } from '../scratch.mjs'
import { PAGE, appJson, component, projectFile, unit, write, writeProject } from '../skeleton.mjs'
import { PRELOADS, runWithFault } from './inject.mjs'

/** A whole build. Its hashed files have new names each time, and hold `BUILD_<number>`. */
export function build(number) {
  return {
    ...appJson(),
    'app.js': `import { shared } from './shared.js'; import './look-${number}.js'
      App({ shared, load: () => import('./lazy/chunk-${number}.js'), cold() { return ${bulk('COLD')} } })`,
    ...unit(PAGE, `Page({ old: require('../../old.js') }); export {}`, { usingComponents: { card: '/ui/card' }, componentPlaceholder: { card: 'view' } }),
    ...component('ui/card', `import { shared } from '../shared.js'; Component({ data: { shared } })`),
    'shared.js': `export const shared = 'SHARED'`,
    'old.js': `exports.cold = function (x) { return x?.y ?? ${bulk('OLD')} }`,
    [`look-${number}.js`]: `export const look = 'BUILD_${number}'`,
    [`look-${number}.css`]: `view { content: 'BUILD_${number}' }`,
    [`lazy/chunk-${number}.js`]: `export const mark = 'BUILD_${number}'`,
  }
}

/** Some of these are dead code, which vpt takes out of the directory. */
const OWN_FILES = ['notes.txt', 'draft.js', 'drafts/草稿.js', 'drafts/page.wxml', 'img/logo.png', 'lazy/mine.json', 'sub/mine.txt']

export class History {
  told = []
  builds = 0

  constructor(seed, profile) {
    this.random = createRandom(seed)
    this.profile = profile
    const first = { ...build(0), ...(this.random.chance(0.5) && projectFile({ es6: true })) }
    this.dir = project(first)
    this.twin = project(first)
  }

  both(label, change) {
    this.told.push(label)
    change(this.dir)
    change(this.twin)
  }

  rebuild() {
    const isClean = this.random.chance(0.2), next = build(++this.builds)
    this.both(isClean ? 'clean build' : 'build', dir => {
      if (isClean) for (const entry of fs.readdirSync(dir)) fs.rmSync(path.join(dir, entry), { recursive: true })
      writeProject(dir, next)
    })
  }

  rebuildOneFile() {
    const [name, text] = this.random.pick(Object.entries(build(this.builds)))
    const remark = name.endsWith('.js') ? `\n// step ${this.told.length}` : ' '.repeat(this.told.length)
    this.both(`rebuild ${name}`, dir => write(dir, { [name]: text + remark }))
  }

  save() {
    const name = this.random.pick(OWN_FILES), text = `[${this.told.length}]`
    this.both(`save ${name}`, dir => write(dir, { [name]: text }))
  }

  /** Nobody can delete a file that vpt has taken away, or is about to. */
  delete() {
    const name = this.random.pick(['notes.txt', 'img/logo.png', 'sub/mine.txt', 'shared.js'])
    if (exists(this.dir, name)) this.both(`delete ${name}`, dir => fs.rmSync(path.join(dir, name)))
  }

  /** DevTools reads its file, changes a setting, and writes it in its own layout. */
  changeSetting() {
    const name = 'project.config.json', libVersion = `3.${this.told.length}.0`
    if (!exists(this.dir, name)) return
    this.both('DevTools', dir => write(dir, { [name]: JSON.stringify({ ...JSON.parse(read(dir, name)), libVersion }, null, 2) }))
  }

  /** Every command must refuse, until the edit is taken back. */
  editGeneratedCode() {
    const generated = files(this.dir).filter(name => name.endsWith('.js') && read(this.dir, name).includes('/*vpt'))
    if (!generated.length || exists(this.dir, 'vpt-staging')) return
    const name = this.random.pick(generated), text = read(this.dir, name)
    this.told.push(`edit ${name}`)
    write(this.dir, { [name]: `${text}\n// a remark` })
    refuses(this.dir, this.command(), name)
    write(this.dir, { [name]: text })
  }

  command() {
    const trained = ['--profile', this.profile]
    return [...this.random.pick([
      ['place'], ['place'], ['place'], ['place', '--minify'], ['place', '--target', 'esnext'], ['restore'],
      ['hotcode', 'slot'], ['hotcode', 'split', ...trained], ['hotcode', 'remove', ...trained], ['hotcode', 'debug', ...trained],
    ]), this.dir]
  }

  /** A command may refuse, since a history can break the app. Returns its name if it succeeded. */
  run() {
    const args = this.command(), fault = this.random.pick(['kill', 'kill', 'ENOSPC', 'EROFS']), at = 1 + this.random.below(70)
    const isFaulty = this.random.chance(0.3) && !PRELOADS.skip
    const { status, stderr } = isFaulty ? runWithFault(fault, at, args) : vpt(args)
    this.told.push(`${args.slice(0, -1).join(' ')}${isFaulty ? ` with ${fault} at ${at}` : ''}: ${status}`)
    assert.doesNotMatch(stderr, /damaged|has been edited|have been edited|not vpt's/)
    return status === 0 && args[0]
  }

  step() {
    const others = ['rebuild', 'rebuildOneFile', 'save', 'save', 'delete', 'changeSetting', 'editGeneratedCode']
    return this[this.random.chance(0.5) ? 'run' : this.random.pick(others)]()
  }
}
