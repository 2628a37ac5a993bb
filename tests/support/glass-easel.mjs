// Renders a placed page with glass-easel, WeChat's component framework. The host model still loads the scripts.
import { createRequire } from 'node:module'
import { files, read } from './inspect.mjs'

const require = createRequire(import.meta.url)
const { MiniProgramEnv, glassEasel } = require('glass-easel-miniprogram-adapter')
const { TmplGroup } = require('glass-easel-template-compiler')

function compileTemplates(dir) {
  const group = new TmplGroup()
  for (const file of files(dir)) {
    if (file.endsWith('.wxml')) group.addTmpl(file.slice(0, -'.wxml'.length), read(dir, file))
    if (file.endsWith('.wxs')) group.addScript(file.slice(0, -'.wxs'.length), read(dir, file))
  }
  return new Function(`return ${group.getTmplGenObjectGroups()}`)()
}

const textOf = node => (node instanceof glassEasel.TextNode ? node.textContent : node.getComposedChildren().map(textOf).join(''))

/** Renders `route`, which `host` has opened, with the components of main. `arrive` adds those of a subpackage. */
export function render(dir, host, route) {
  const env = new MiniProgramEnv(), space = env.createCodeSpace('', true), templates = compileTemplates(dir)
  space.getComponentSpace().setGlobalUsingComponent('view', 'view')

  function define(root) {
    for (const [name, { kind, options }] of host.definitions) {
      if (kind === 'App' || host.packageOf(name) !== root) continue
      space.addComponentStaticConfig(name, JSON.parse(read(dir, `${name}.json`)))
      space.addCompiledTemplate(name, { groupList: templates, content: templates[name] })
      space.componentEnv(name, registrars => registrars[kind](options))
    }
  }

  // As one group, or a component would replace its placeholder before its children exist.
  const arrive = root => space.getComponentSpace().groupRegister(() => define(root))

  arrive('')
  const page = env.associateBackend(new glassEasel.EmptyComposedBackendContext()).createRoot('body', space, route).getComponent()
  glassEasel.Element.pretendAttached(page)
  return {
    arrive,
    text: () => textOf(page),
    /** `ids` lead from the page through components to an element. */
    tap: (...ids) => ids.reduce((node, id) => node.getShadowRoot().getElementById(id), page).triggerEvent('tap', {}),
  }
}
