// Styles that depend on where a component lies, on who declares it, or on when it comes.
import { declareGlobal, leavingPages, show, subPage, widget } from '../places.mjs'

const styled = (app, name, wxss, wxml) => Object.assign(widget(app, name, wxml), { wxss })

export function hostAgainstApp(app, name) {
  app.wxss += '.hidden { display: none }\n'
  show(leavingPages(app, name), { 'a-badge': styled(app, name, ':host { display: block }') }, '<a-badge class="hidden"/>')
}

export function isSelector(app, name) {
  const label = widget(app, name), pages = leavingPages(app, name), sheets = app.random.chance(0.5) ? pages : [app]
  show(pages, { 'a-label': label }, '<a-label/>')
  for (const owner of sheets) owner.wxss += `[is="${label.route}"] { color: red }\n`
}

/** A button whose own class ties with the one that it is given. */
function button(app, name) {
  const component = styled(app, `${name}Button`, '.button { color: blue }', '<view class="button custom-class">buy</view>')
  component.members.push(`externalClasses: ['custom-class']`)
  return component
}

export function tieBetweenGlobals(app, name) {
  const card = styled(app, `${name}Card`, '.buy { color: red }', '<my-button custom-class="buy"/>')
  declareGlobal(app, 'my-button', button(app, name))
  declareGlobal(app, 'my-card', card)
  for (const page of leavingPages(app, name)) page.wxml += '<my-card/>'
}

/** The card's sheet wins, unless the button comes later. */
export function tieWithPlaceholder(app, name) {
  delete app.config.lazyCodeLoading
  const card = styled(app, `${name}Card`, '.pay { color: red }', '<late-button custom-class="pay"/>')
  card.use('late-button', button(app, name), 'view')
  show([app.home], { 'pay-card': card }, '<pay-card/>')
}

/** A global component that at most a subpackage shows, and whose sheet reaches the first page. */
function reachingGlobal(app, name, wxss) {
  const component = styled(app, name, wxss), tag = `g-${name.toLowerCase()}`
  declareGlobal(app, tag, component)
  if (app.random.chance(0.5)) subPage(app, name).wxml += `<${tag}/>`
  return component
}

export function sharedStyle(app, name) {
  const theme = reachingGlobal(app, name, '.brand { color: red }')
  if (app.random.chance(0.5)) theme.json.styleIsolation = 'shared'
  else theme.members.push(`options: { styleIsolation: 'shared' }`)
  app.home.wxml += '<view class="brand"/>'
}

export function pageRule(app, name) {
  reachingGlobal(app, name, 'page { --brand: red }')
}

export function keyframes(app, name) {
  reachingGlobal(app, name, '@keyframes slide { to { left: 9px } }')
  app.home.wxml += '<view class="sliding"/>'
  app.home.wxss += '.sliding { animation-name: slide }\n'
}
