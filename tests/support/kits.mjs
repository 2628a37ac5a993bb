// fixtures/native, with real Vant and TDesign built into it as DevTools would.
import fs from 'node:fs'
import path from 'node:path'
import { ROOT } from './binary.mjs'
import { read } from './inspect.mjs'
import { scratch } from './scratch.mjs'

export function nativeProject() {
  const dir = scratch('project')
  fs.cpSync(path.join(ROOT, 'fixtures/native'), dir, { recursive: true })
  for (const name of ['@vant/weapp', 'tdesign-miniprogram']) {
    const installed = path.join(ROOT, 'node_modules', name), { miniprogram } = JSON.parse(read(installed, 'package.json'))
    fs.cpSync(path.join(installed, miniprogram), path.join(dir, 'miniprogram_npm', name), { recursive: true })
  }
  return dir
}

const SYSTEM = { SDKVersion: '3.0.0', windowWidth: 375, screenWidth: 375, platform: 'devtools', system: 'iOS 17' }

/** Nothing is laid out, so a query of the layout never answers. */
const QUERY = Object.fromEntries(['in', 'select', 'selectAll', 'boundingClientRect', 'exec'].map(name => [name, () => QUERY]))

/** What the kits ask of `wx`. */
export const KIT_GLOBALS = {
  wx: { canIUse: () => true, createSelectorQuery: () => QUERY, ...Object.fromEntries(['getSystemInfoSync', 'getWindowInfo', 'getAppBaseInfo', 'getDeviceInfo'].map(name => [name, () => SYSTEM])) },
}
