// The text of small input projects. `files` is always { path: contents }.
import fs from 'node:fs'
import path from 'node:path'

export const PAGE = 'pages/i/index'

/** A page or component with its three files. */
export const unit = (name, js, json = {}) => ({ [`${name}.js`]: js, [`${name}.json`]: JSON.stringify(json), [`${name}.wxml`]: '<view/>' })
export const appJson = more => ({ 'app.json': JSON.stringify({ pages: [PAGE], ...more }) })
export const component = (name, js, json = {}) => unit(name, js, { component: true, ...json })
export const projectFile = (setting, more) => ({ 'project.config.json': JSON.stringify({ appid: 'touristappid', setting, ...more }) })

/** Bytes that stay in their module though nothing uses them, since vpt does not move a call. */
export const padding = bytes => `export const padding = String("${'x'.repeat(bytes)}");\n`

/** A script of about `bytes` that nothing can shrink or move. */
export const heavyApp = bytes => ({ 'app.js': `App({ own: '${'x'.repeat(bytes)}' })` })

/** An app whose `load` imports one lazy chunk. */
export const lazyApp = (code = `export const mark = 'LAZY_MARK'`) => ({ 'app.js': `App({ load: () => import('./common/lazy.js') })`, 'common/lazy.js': code })

export function write(dir, files) {
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true })
    fs.writeFileSync(path.join(dir, name), contents)
  }
}

/** Writes `files` on top of a one-page skeleton. */
export const writeProject = (dir, files) => write(dir, { ...appJson(), ...unit(PAGE, 'Page({});\n'), ...files })
