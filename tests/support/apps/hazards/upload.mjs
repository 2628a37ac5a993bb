// Subpackages that have less room than their size suggests.
import { filling, specifier } from '../draft.mjs'
import { subPage } from '../places.mjs'

/** A page of `bytes` bytes, in a subpackage of its own. */
function largePage(app, name, root, bytes) {
  const page = Object.assign(subPage(app, name, root), { isBare: true })
  page.data.weight = filling(bytes)
  return page
}

/** A script of main that only `page` needs. */
function needs(app, page, name, bytes) {
  const file = `utils/${name}.js`
  app.files[file] = `exports.weight = '${filling(bytes)}'`
  page.load(specifier(page.file, file), 'large')
  page.methods.act.push('console.log(large.weight.length)')
}

export function plugin(app, name) {
  const page = largePage(app, name, 'packPlugin', 1_300_000)
  app.subpackageKeys.packPlugin = { plugins: { courier: { version: '1.0.0', provider: 'wx0000000000000000' } } }
  page.methods.act.push(`console.log(requirePlugin('courier').name)`)
  needs(app, page, name, 350_000)
}

export function preloadRule(app, name) {
  const packages = ['packNear', 'packFar'], [near] = packages.map(root => largePage(app, name, root, 850_000))
  app.config.preloadRule = { [app.home.route]: { packages } }
  needs(app, near, name, 250_000)
}
