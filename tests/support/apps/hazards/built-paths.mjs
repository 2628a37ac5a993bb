// Paths that the code can be seen to build or to pass on. They must hold with `--move-assets` too.
import { specifier } from '../draft.mjs'
import { leavingPages, outsider, show, subPage, temptingImage, widget } from '../places.mjs'

/** A page outside the first subpackage, which shows the path in its data. */
function showing(app, name) {
  const page = outsider(app, name)
  page.wxml += `<image src="{{${name}}}"/>`
  return page
}

const builtBy = expression => (app, name) => {
  temptingImage(app, name)
  showing(app, name).methods.onLoad.push(`this.setData({ ${name}: ${expression(name, app)} })`)
}

export const prefixAndDirectory = builtBy((name, app) => {
  app.members.push(`cdn: ''`)
  return `getApp().cdn + '/${name}/icons/' + query.key + '.png'`
})
export const replaced = builtBy(name => `'/${name}/icons/{key}.png'.replace('{key}', query.key)`)
export const joined = builtBy(name => `['', '${name}', 'icons', query.key + '.png'].join('/')`)

export function severalUrls(app, name) {
  const page = outsider(app, name), [plain, vip] = [app.image(`${name}/plain.png`), temptingImage(app, name)]
  page.wxml += `<view style="{{${name} ? 'background:url(${plain})' : 'background:url(${vip})'}}"/>`
  page.methods.act.push(`this.setData({ ${name}: true })`)
}

export function previousPage(app, name) {
  const picker = subPage(app, `${name}Picker`), image = app.image(`${name}/vip.png`)
  picker.wxml += `<image src="{{${name}}}"/>`
  picker.methods.onLoad.push(`if (query.pick) { const all = getCurrentPages(), previous = all[all.length - 2]; previous.setData({ ${name}: '${image}' }) }`)
  showing(app, name).methods.act.push(`wx.navigateTo({ url: '/${picker.route}?pick=1' })`)
}

export function helperReadsData(app, name) {
  const editor = subPage(app, `${name}Editor`), preview = showing(app, name), helper = `${name}/draft.js`
  app.files[helper] = 'exports.save = page => { getApp().draft = page.data }'
  editor.data.cover = app.image(`${name}/vip.png`)
  editor.wxml += '<image src="{{cover}}"/>'
  editor.load(specifier(editor.file, helper), 'draft')
  editor.methods.act.push('draft.save(this)', `wx.navigateTo({ url: '/${preview.route}' })`)
  preview.methods.onLoad.push(`if (getApp().draft) this.setData({ ${name}: getApp().draft.cover })`)
}

export function compared(app, name) {
  const page = subPage(app, name)
  app.query.chosen = page.data.face = app.image(`${name}/vip.png`)
  page.wxml += `<image src="{{face}}"/><view>{{face === ${app.random.pick(['chosen', `'${page.data.face}'`])}}}</view>`
  page.methods.onLoad.push('this.setData({ chosen: query.chosen })')
}

function shownByWidget(app, name, wxml, data) {
  const picture = widget(app, name, wxml)
  Object.assign(picture.data, data)
  show(leavingPages(app, name), { 'own-picture': picture }, '<own-picture/>')
}

export function privateByComputedName(app, name) {
  app.image(`widgets/${name}/ok.png`)
  shownByWidget(app, name, '<image src="{{type}}.png"/>', { type: 'ok' })
}

export function privateButNamedOutside(app, name) {
  app.image(`widgets/${name}/vip.png`)
  shownByWidget(app, name, '<image src="vip.png"/>')
  app.home.wxml += `<image src="{{${name}}}"/>`
  app.home.methods.onLoad.push(`this.setData({ ${name}: ['', 'widgets', '${name}', query.key + '.png'].join('/') })`)
}

export function computedWayUp(app, name) {
  app.image(`${name}/ok.png`)
  shownByWidget(app, name, `<image src="{{up}}${name}/ok.png"/>`, { up: '../../' })
}

export function inRichText(app, name) {
  const image = app.image(`${name}/vip.png`)
  shownByWidget(app, name, '<rich-text nodes="{{html}}"/>', { html: `<p><img src="${image}"></p>` })
}

/** A canvas reads the page's path from the component. The page lies as deep, so one spelling suits both. */
export function drawnByChild(app, name) {
  const page = subPage(app, name), poster = widget(app, name, '<canvas canvas-id="c"/>')
  page.data.card = { back: `../..${app.image(`${name}/frame.png`)}` }
  poster.members.push('properties: { card: Object }')
  poster.methods.act.push(`wx.createCanvasContext('c', this).drawImage(this.data.card.back, 0, 0)`)
  show([page], { 'card-poster': poster }, '<card-poster card="{{card}}"/>')
}
