// An app whose pages must leave main, one after another, as its app.js grows.
import { project } from './scratch.mjs'
import { PAGE, appJson, heavyApp, unit } from './skeleton.mjs'

export const ROUTES = Array.from({ length: 10 }, (_, index) => `pages/p${index}/index`)

export const growing = (bytes, more) => project({
  ...appJson({ pages: [PAGE, ...ROUTES] }), ...heavyApp(bytes),
  ...Object.assign({}, ...ROUTES.map((route, index) => unit(route, `Page({ name: 'p${index}', own: '${'x'.repeat(100_000 + index * 5000)}' })`))), ...more,
})
