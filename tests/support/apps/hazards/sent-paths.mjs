// Paths that arrive at run time, so that no code shows which image is meant. None is in another unit's own directory.
import { specifier } from '../draft.mjs'
import { leavingPages, outsider, show, temptingImage, weighted, widget } from '../places.mjs'

/** Has `unit` ask the server, which gives `answer`, and run `code` on its `reply`. */
function ask(app, name, unit, answer, code = `this.setData({ ${name}: reply.data })`) {
  const url = `https://shop.example/${Object.keys(app.replies).length}`
  app.replies[url] = answer
  app.getsPaths = true
  unit.methods.act.push(`wx.request({ url: '${url}', success: reply => { ${code} } })`)
}

/** `wrap` makes the server's answer from the path. */
const shownAs = (markup, wrap) => (app, name) => {
  const page = outsider(app, name), image = temptingImage(app, name)
  page.wxml += markup(`{{${name}}}`)
  ask(app, name, page, wrap(app.random.chance(0.5) ? image : specifier(page.route, image.slice(1))))
}

export const sentSrc = shownAs(value => `<image src="${value}"/>`, path => path)
export const sentStyle = shownAs(value => `<view style="${value}"/>`, path => `background: url(${path})`)
export const sentRichText = shownAs(value => `<rich-text nodes="${value}"/>`, path => `<img src="${path}">`)

export function sentToApi(app, name) {
  ask(app, name, outsider(app, name), temptingImage(app, name), 'wx.getImageInfo({ src: reply.data })')
}

export function readdir(app, name) {
  temptingImage(app, name)
  ask(app, name, outsider(app, name), `${name}/icons`, 'console.log(wx.getFileSystemManager().readdirSync(reply.data))')
}

/** The path is relative to a component that could otherwise move. */
export function sentToComponent(app, name) {
  const picture = widget(app, name, `<image src="{{${name}}}"/>`)
  ask(app, name, picture, specifier(picture.route, app.image(`${name}/vip.png`).slice(1)))
  show(leavingPages(app, name), { 'sent-picture': picture }, '<sent-picture/>')
}

/** A directory that holds two pages is the own directory of neither. */
export function sentFromSharedDirectory(app, name) {
  for (const page of ['a', 'b']) weighted(app.page(`pages/${name}/${page}`))
  app.home.wxml += `<image src="{{${name}}}"/>`
  ask(app, name, app.home, app.image(`pages/${name}/vip.png`))
}
