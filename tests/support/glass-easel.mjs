// Renders a page with glass-easel, WeChat's component framework. The host model still loads the scripts.
import { createRequire } from 'node:module'
import { exists, files, read } from './inspect.mjs'

const require = createRequire(import.meta.url)
const adapter = require('glass-easel-miniprogram-adapter')
const { TmplGroup } = require('glass-easel-template-compiler')

export const { glassEasel } = adapter

const BUILT_IN = ['view', 'text', 'image', 'scroll-view']

export function compileTemplates(dir) {
  const group = new TmplGroup()
  for (const file of files(dir)) {
    if (file.endsWith('.wxml')) group.addTmpl(file.slice(0, -'.wxml'.length), read(dir, file))
    // A template names it without its extension, and other wxs with it.
    if (file.endsWith('.wxs')) for (const name of [file, file.slice(0, -'.wxs'.length)]) group.addScript(name, read(dir, file))
  }
  return new Function('getRegExp', 'getDate', `return ${group.getTmplGenObjectGroups()}`)(RegExp, (...args) => new Date(...args))
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => [key, change(value, key)]))

/** The realm's `String` is not ours. */
const ourType = type => (typeof type === 'function' ? globalThis[type.name] : type)
const ourProperty = value => (value?.type ? { ...value, type: ourType(value.type) } : ourType(value))

/** The view of one page. `define` gives it pages and components that `host` has run, and `mount` renders one of those. */
export function createView(dir, host, templates = compileTemplates(dir)) {
  const env = new adapter.MiniProgramEnv(), space = env.createCodeSpace('', true)
  for (const tag of BUILT_IN) space.getComponentSpace().setGlobalUsingComponent(tag, tag)

  // WeChat compares a relation's target with `is` when it links, but glass-easel drops a target that has not arrived yet.
  // So a path stands for a behavior here, which only the component at that path has.
  const behaviors = new Map()
  function behaviorOf(source) {
    if (!behaviors.has(source)) behaviors.set(source, space.behavior().definition(typeof source === 'string' ? {} : adopted(source)).register())
    return behaviors.get(source)
  }

  const adopted = options => ({
    ...options,
    definitionFilter: undefined, // The host has run it.
    properties: mapValues(options.properties, ourProperty),
    behaviors: Array.from(options.behaviors ?? [], behaviorOf),
    // Here the adapter hands the target on as it is, so it has to be the behavior inside its wrapper.
    relations: mapValues(options.relations, (relation, key) => ({ ...relation, target: behaviorOf(relation.target ?? key)._$ })),
  })

  function defineOne(name) {
    const { kind, options } = host.definitions.get(name), used = host.usedBy(name)
    space.addComponentStaticConfig(name, {
      ...(exists(dir, `${name}.json`) && JSON.parse(read(dir, `${name}.json`))),
      usingComponents: Object.fromEntries(used.map(use => [use.tag, `/${use.name}`])),
      componentPlaceholder: Object.fromEntries(used.filter(use => use.placeholder).map(use => [use.tag, use.placeholder])),
    })
    space.addCompiledTemplate(name, { groupList: templates, content: templates[name] })
    const builder = space.component(name).behavior(behaviorOf(name)).init(function () {
      this.router = host.routerOf(name)
    })
    builder[kind === 'Page' ? 'pageDefinition' : 'definition'](adopted(options)).register()
  }

  return {
    // As one group, or a component would replace its placeholder before its children exist.
    define: names => space.getComponentSpace().groupRegister(() => names.forEach(defineOne)),
    mount(route, properties) {
      const page = env.associateBackend(new glassEasel.EmptyComposedBackendContext()).createRoot('page', space, route).getComponent()
      for (const [name, value] of Object.entries(properties ?? {})) if (glassEasel.Component.hasProperty(page, name)) page.setData({ [name]: value })
      glassEasel.Element.pretendAttached(page)
      return page
    },
  }
}

const textOf = node => (node instanceof glassEasel.TextNode ? node.textContent : node.getComposedChildren().map(textOf).join(''))

/** Renders `route`, which `host` has opened, with the components of `roots`. `arrive` adds those of another package. */
export function render(dir, host, route, roots = ['']) {
  const view = createView(dir, host)
  const arrive = root => view.define([...host.definitions.keys()].filter(name => name !== 'app' && host.packageOf(name) === root))
  roots.forEach(arrive)
  const page = view.mount(route)
  return {
    arrive,
    text: () => textOf(page),
    /** `ids` lead from the page through components to an element. */
    tap: (...ids) => ids.reduce((node, id) => node.getShadowRoot().getElementById(id), page).triggerEvent('tap', {}),
  }
}
