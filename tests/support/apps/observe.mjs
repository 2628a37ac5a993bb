// All that a visitor of a generated app can tell, in a form that does not depend on where files lie.
import assert from 'node:assert/strict'
import { boot } from '../host.mjs'
import { read } from '../inspect.mjs'
import { componentOf, imagesOf, reach, stylesOf } from '../markup.mjs'

const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found)

/** The marks of the wxs that `file` pulls in, directly or not. */
function wxsOf(dir, file) {
  const text = read(dir, file), links = matches(text, /(?:<(?:include|wxs) src=|require\()["'](.*?)["']/g)
  return [...matches(text, /'(WXS \d+)'/g), ...links.flatMap(target => wxsOf(dir, reach(dir, file, target)))]
}

/** Opens `routes` in one launch, and uses each page and component. */
export async function observe(dir, routes, options) {
  const asked = [], host = boot(dir, { ...options, globals: { wx: { getImageInfo: ({ src }) => asked.push(src) } } })
  const optionsOf = route => host.definitions.get(route).options

  async function use(route) {
    const { id, data, next, show, later, relations = {} } = optionsOf(route)
    show()
    const seen = {
      id,
      next: next(),
      later: Array.from(await later(), loaded => loaded.next()),
      shown: imagesOf(dir, route, data),
      asked: asked.splice(0).map(source => read(dir, reach(dir, route, source))),
      styles: stylesOf(dir, `${route}.wxss`),
      wxs: wxsOf(dir, `${route}.wxml`),
      children: [],
    }
    const children = matches(read(dir, `${route}.wxml`), /<(c-\d+)/g).map(tag => componentOf(dir, route, tag))
    for (const child of children) seen.children.push(await use(child))
    for (const target of Object.keys(relations)) assert.ok(children.includes(reach(dir, route, `${target}.json`).slice(0, -'.json'.length)), `${route} lost ${target}`)
    return seen
  }

  try {
    const visits = []
    for (const route of routes) {
      await host.openPage(route)
      visits.push(await use(route), Array.from(host.app.lent, source => read(dir, reach(dir, route, source))), host.app.next())
    }
    const runs = host.logs.map(({ args }) => args.join(' '))
    assert.deepEqual(runs, [...new Set(runs)], 'a script ran twice')
    return JSON.parse(JSON.stringify(visits))
  } finally {
    host.close()
  }
}
