// Where hazards put their pages, so that vpt has a reason to move what those need.
import { filling } from './draft.mjs'

/** Makes `unit` worth a move. The string starts with `mark`. */
export function weighted(unit, mark = '') {
  unit.data.weight = mark + filling(8000)
  return unit
}

/** A page of main that can become a subpackage. */
export const movablePage = (app, name) => weighted(app.page(`pages/${name}/index`))

export const subPage = (app, name, root = 'pack0') => app.page(`${root}/${name}/index`)

/** A page in each of two subpackages: what both need is copied. */
export const twoPages = (app, name) => [subPage(app, name), subPage(app, name, 'pack1')]

/** Pages outside main, or that can leave it: what only they need is moved or copied. */
export const leavingPages = (app, name) => app.random.pick([
  () => [subPage(app, name)],
  () => [subPage(app, name)],
  () => twoPages(app, name),
  () => [movablePage(app, name)],
])()

/** A page that cannot count on the first subpackage being there. */
export const outsider = (app, name) => app.random.pick([() => app.home, () => movablePage(app, name), () => subPage(app, name, 'pack1')])()

/** A component of main, in a directory of its own. */
export function widget(app, name, wxml = `<view>${name}</view>`) {
  return Object.assign(weighted(app.component(`widgets/${name}/index`)), { wxml })
}

/** Has each of `pages` declare `components`, by tag, and show `wxml`. */
export function show(pages, components, wxml) {
  for (const page of pages) {
    for (const [tag, component] of Object.entries(components)) page.use(tag, component)
    page.wxml += wxml
  }
}

export function declareGlobal(app, tag, component) {
  app.config.usingComponents[tag] = `/${component.route}`
}

/** An image of main that only a page of the first subpackage names. Returns its absolute path. */
export function temptingImage(app, name, file = `${name}/icons/vip.png`) {
  subPage(app, `${name}Names`).wxml += `<image src="/${file}"/>`
  return app.image(file)
}
