// What a component knows by its path, or is given once, and so may lose when it is moved or copied.
import { specifier } from '../draft.mjs'
import { leavingPages, show, subPage, twoPages, weighted, widget } from '../places.mjs'

const COUNTS = `linked() { this.setData({ links: this.data.links + 1 }) }`

/** A component that shows how many links it has. `relations` is code. */
function related(app, name, relations) {
  const component = widget(app, name, '<view>{{links}} links</view><slot/>')
  component.data.links = 0
  component.members.push(`relations: ${relations}`)
  return component
}

const relationTo = (name, type) => `{ '../${name}/index': { type: '${type}', ${COUNTS} } }`

/** A page in each of two subpackages that lend nothing to others, so that no two copies can meet on one page. */
const apart = (app, name) => ['packLeft', 'packRight'].map(root => Object.assign(subPage(app, name, root), { isBare: true }))

/** As in Vant and TDesign, which is no reason to stay. */
export function linkedByPath(app, name) {
  const list = related(app, `${name}List`, relationTo(`${name}Item`, 'child')), item = related(app, `${name}Item`, relationTo(`${name}List`, 'parent'))
  list.methods.act.push(`console.log(this.getRelationNodes('../${name}Item/index').length)`)
  weighted(list, `MARK_${name}`)
  app.leavers.push(`MARK_${name}`)
  show(apart(app, name), { 'a-list': list, 'an-item': item }, '<a-list><an-item/><an-item/></a-list>')
}

/** The host writes the target into an object that lies in a script, and that outlives the first copy. */
export function linkedBySharedObject(app, name) {
  const file = `widgets/${name}.js`, children = ['Radio', 'Check'].map(kind => related(app, name + kind, 'shared.inForm'))
  app.files[file] = `exports.inForm = ${relationTo(`${name}Form`, 'parent')}`
  for (const child of children) child.load(specifier(child.file, file), 'shared')
  const form = related(app, `${name}Form`, `{ ${['Radio', 'Check'].map(kind => `'../${name}${kind}/index': { type: 'child', ${COUNTS} }`)} }`)
  show(apart(app, name), { 'a-form': form, 'a-radio': children[0], 'a-check': children[1] }, '<a-form><a-radio/><a-check/></a-form>')
}

export function linkedByBehavior(app, name) {
  const file = `widgets/${name}.js`
  app.files[file] = 'exports.group = Behavior({}); exports.member = Behavior({})'
  const [group, member] = [['group', 'descendant', 'member'], ['member', 'ancestor', 'group']].map(([own, type, other]) => {
    const component = related(app, `${name}-${own}`, `{ ${other}: { type: '${type}', target: roles.${other}, ${COUNTS} } }`)
    component.load(specifier(component.file, file), 'roles')
    component.members.push(`behaviors: [roles.${own}]`)
    return component
  })
  show(twoPages(app, name), { 'a-group': group, 'a-member': member }, '<a-group><view><a-member/></view></a-group>')
}

/** Two subpackages use one end, and the other end lies in one of them. */
export function linkedAcrossPackages(app, name) {
  const [here, there] = twoPages(app, name), field = app.component(`pack1/${name}Field/index`)
  const sheet = related(app, name, `{ '../../${field.route}': { type: 'child', ${COUNTS} } }`)
  field.members.push(`relations: { '../../${sheet.route}': { type: 'parent' } }`)
  show([here, there], { 'a-sheet': sheet, 'a-field': field }, '<a-sheet><a-field/></a-sheet>')
  here.use('a-field', field, 'view')
}

export function definitionFilter(app, name) {
  const file = `widgets/${name}.js`, price = widget(app, name, '<view>{{runs}} runs</view>')
  app.files[file] = `exports.watched = Behavior({
  definitionFilter(options) {
    const property = options.properties.amount, inner = property.observer
    property.observer = function () { this.setData({ runs: this.data.runs + 1 }); if (inner) inner.call(this) }
  },
})`
  price.data.runs = 0
  price.load(specifier(price.file, file), 'mixins')
  price.members.push('behaviors: [mixins.watched]', 'properties: { amount: { type: Number } }')
  show(twoPages(app, name), { 'a-price': price }, '<a-price amount="1"/>')
}

export function isCompared(app, name) {
  const input = widget(app, name), pages = leavingPages(app, name)
  show(pages, { 'an-input': input }, '<an-input class="input"/>')
  for (const page of pages) page.methods.act.push(`console.log(this.selectAllComponents('.input').filter(child => child.is === '${input.route}').length)`)
}

export function ownIs(app, name) {
  const tracked = widget(app, name)
  tracked.methods.act.push('console.log(this.is)')
  show(leavingPages(app, name), { 'a-tracked': tracked }, '<a-tracked/>')
}

export function router(app, name) {
  const link = widget(app, name)
  link.methods.act.push(`this.router.navigateTo({ url: '${specifier(link.route, app.home.route)}' })`)
  show([subPage(app, name)], { 'a-link': link }, '<a-link/>')
}

export function placeholder(app, name) {
  app.home.use('a-coupon', widget(app, name), 'view')
  app.home.wxml += '<a-coupon/>'
}

export function placeholderSelected(app, name) {
  const dialog = widget(app, name, '<view>{{text}}</view>')
  delete app.config.lazyCodeLoading
  dialog.methods.greet = [`this.setData({ text: 'welcome' })`]
  app.home.use('a-dialog', dialog, 'view')
  app.home.wxml += '<a-dialog id="dialog"/>'
  app.home.methods.onReady.push(`this.selectComponent('#dialog').greet()`)
}
