// Scripts that no plain `require` or `import` names.
import { filling, specifier } from '../draft.mjs'
import { leavingPages, movablePage, outsider } from '../places.mjs'

const script = (mark, bytes = 0) => `exports.mark = '${mark}'; exports.weight = '${filling(bytes)}'`

/** It must be there with no network while main has room, and leave when main has none. */
export function requireAsync(app, name) {
  const file = `utils/${name}.js`
  app.files[file] = script(`MARK_${name}`, 20_000)
  app.home.methods.onLoad.push(`require.async('${specifier(app.home.file, file)}').then(loaded => console.log(loaded.mark.length))`)
  app.leavers.push(`MARK_${name}`)
}

export function requireAsValue(app, name) {
  app.files[`${name}/vip.js`] = script(name)
  app.members.push('load: require')
  app.loadsAnything = true
  outsider(app, name).methods.onLoad.push(`console.log(getApp().load('${name}/' + query.key + '.js').mark)`)
}

/** With a package.json beside it, the script looks like the project's tooling. */
export function requireFromTable(app, name) {
  Object.assign(app.files, { 'package.json': '{}', 'tools/discount.js': script(name) })
  app.start.statements.push(`const tools = { vip: './tools/discount.js' }`)
  app.members.push('tool: key => require(tools[key])')
  app.loadsAnything = true
  outsider(app, name).methods.onLoad.push('console.log(getApp().tool(query.key).mark)')
}

export function requireNamedLikeTest(app, name) {
  Object.assign(app.files, { 'package.json': '{}', 'settings.test.js': script(name) })
  app.query.stage = 'test'
  app.members.push(`settings: stage => require('./settings.' + stage + '.js')`)
  outsider(app, name).methods.onLoad.push('console.log(getApp().settings(query.stage).mark)')
}

/** Its targets are CommonJS. */
export function computedImport(app, name) {
  const loader = `${name}/load.js`, page = movablePage(app, name)
  app.dialect = 'modules'
  app.modules.add(loader)
  app.files[loader] = `export const load = key => import('./words/' + key + '.js')`
  for (const key of ['vip', 'guest']) app.files[`${name}/words/${key}.js`] = script(key, 3000)
  page.load(specifier(page.file, loader), 'words')
  page.methods.onLoad.push('this.language = query.key')
  page.methods.act.push(`words.load(this.language).then(loaded => console.log(loaded.mark), error => console.log('BROKEN', error.message))`)
}

/** They may leave main, but only together. */
export function tiedScripts(app, name) {
  const file = `${name}/render.js`
  app.files[file] = 'exports.render = kind => require(`./blocks/${kind}`).mark'
  for (const key of ['vip', 'guest']) app.files[`${name}/blocks/${key}.js`] = script(`MARK_${name} ${key}`, 8000)
  const pages = leavingPages(app, name)
  // A free move, whatever else the page needs.
  if (pages.length === 1 && app.rootOf(pages[0].route)) app.leavers.push(`MARK_${name}`)
  for (const page of pages) {
    page.load(specifier(page.file, file), 'blocks')
    page.methods.onLoad.push('console.log(blocks.render(query.key))')
  }
}
