// Renders a placed page with glass-easel, WeChat's component framework. The host model still loads the scripts.
import { createRequire } from 'node:module'
import { files, read } from './inspect.mjs'

const require = createRequire(import.meta.url)
const { MiniProgramEnv, glassEasel } = require('glass-easel-miniprogram-adapter')
const { TmplGroup } = require('glass-easel-template-compiler')

const BUILT_IN = ['view', 'text', 'image', 'scroll-view']

function compileTemplates(dir) {
  const group = new TmplGroup()
  for (const file of files(dir)) {
    if (file.endsWith('.wxml')) group.addTmpl(file.slice(0, -'.wxml'.length), read(dir, file))
    // A template names it without its extension, and other wxs with it.
    if (file.endsWith('.wxs')) for (const name of [file, file.slice(0, -'.wxs'.length)]) group.addScript(name, read(dir, file))
  }
  return new Function('getRegExp', 'getDate', `return ${group.getTmplGenObjectGroups()}`)(RegExp, (...args) => new Date(...args))
}

/** Options from the host model, whose `Behavior` only gives back its argument and whose `String` is not ours. */
function adopted(options, registrars) {
  const ours = type => (typeof type === 'function' ? globalThis[type.name] : type)
  const property = value => (value?.type ? { ...value, type: ours(value.type) } : ours(value))
  return {
    ...options,
    properties: Object.fromEntries(Object.entries(options.properties ?? {}).map(([name, value]) => [name, property(value)])),
    behaviors: Array.from(options.behaviors ?? [], each => registrars.Behavior(adopted(each, registrars))),
  }
}

const textOf = node => (node instanceof glassEasel.TextNode ? node.textContent : node.getComposedChildren().map(textOf).join(''))

/** Renders `route`, which `host` has opened, with the components of `roots`. `arrive` adds those of another package. */
export function render(dir, host, route, roots = ['']) {
  const env = new MiniProgramEnv(), space = env.createCodeSpace('', true), templates = compileTemplates(dir)
  for (const tag of BUILT_IN) space.getComponentSpace().setGlobalUsingComponent(tag, tag)

  function define(root) {
    for (const [name, { kind, options }] of host.definitions) {
      if (kind === 'App' || host.packageOf(name) !== root) continue
      space.addComponentStaticConfig(name, JSON.parse(read(dir, `${name}.json`)))
      space.addCompiledTemplate(name, { groupList: templates, content: templates[name] })
      space.componentEnv(name, registrars => registrars[kind](adopted(options, registrars)))
    }
  }

  // As one group, or a component would replace its placeholder before its children exist.
  const arrive = root => space.getComponentSpace().groupRegister(() => define(root))

  roots.forEach(arrive)
  const page = env.associateBackend(new glassEasel.EmptyComposedBackendContext()).createRoot('body', space, route).getComponent()
  glassEasel.Element.pretendAttached(page)
  return {
    arrive,
    text: () => textOf(page),
    /** `ids` lead from the page through components to an element. */
    tap: (...ids) => ids.reduce((node, id) => node.getShadowRoot().getElementById(id), page).triggerEvent('tap', {}),
  }
}
