// As much of Taro as the plugin uses.
import type { Plugin } from 'rollup'
import type Support from '../support.js'
import type { Options } from '../types'

export interface Context {
  paths: { appPath: string; outputPath: string }
  initialConfig: { mini?: { debugReact?: boolean } }
  runOpts: { _?: string[]; options?: { platform?: string; isWatch?: boolean; blended?: boolean; newBlended?: boolean; plugin?: string } }
  modifyRunnerOpts(hook: (event: { opts: Config }) => Promise<void>): void
  /** `chain` is of webpack-chain. */
  modifyWebpackChain(hook: (event: { chain: any }) => void): void
  modifyViteConfig(hook: (event: { viteConfig: { plugins: Plugin[] }; viteCompilerContext: ViteContext }) => void): void
}

export interface Config {
  compiler?: string | { type: string; prebundle?: { enable?: boolean } }
  output?: { clean?: boolean | object }
  prerender?: object
  commonChunks?: unknown
  framework?: string
}

export interface ViteContext {
  app: { config: { subPackages?: Subpackage[]; subpackages?: Subpackage[] } }
  pages: { name: string; scriptPath: string; isNative: boolean }[]
  loaderMeta?: { mockAppStatement?: string }
}

export interface Subpackage {
  root: string
  independent?: boolean
}

/** What a bundler needs for React Refresh. */
export interface Refresh {
  /** The paths of vpt's runtime for it, and of its own. */
  runtime: string
  library: string
  babelPlugins: [path: string, options: object][]
}

export interface Settings {
  support: Support
  root: string
  options: Options
}
