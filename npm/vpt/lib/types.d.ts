/** The settings of vpt.config.json, which these override. Paths are relative to the project's root. */
export interface Options {
  /** The most bytes that a generated subpackage holds. The default is 1900000. */
  budget?: number
  /** Shared files are copied and pages are moved until the main package is no larger. The default is 1500000. */
  mainBudget?: number
  /** Globs for the files and routes that must stay where they are. */
  keepInMain?: string | string[]
  /** Says that your server sends no paths of these assets, so that they may leave main: true for all, or globs. */
  moveAssets?: boolean | string | string[]
  /** Lets these images change in ways that are hard to see, while their package is over its mark: true for all, or globs. */
  lossy?: boolean | string | string[]
  /** Says that your server sends no class names or paths, so that rules, glyphs and assets which nothing could name are dropped: true for all sheets and assets, or globs. */
  dropUnused?: boolean | string | string[]
  /** Serves the images that `include` names from `base`. vpt writes them to `out`, and you upload that. */
  cdn?: { base: string, include?: boolean | string | string[], out?: string }
  /** The size of each plugin, by its name in app.json. Any other is taken to be 500 KB. */
  pluginBytes?: Record<string, number>
  /** The newest syntax to write. By default that is es2018, but a script that the project's settings transpile is left to DevTools. */
  target?: 'es2018' | 'es2019' | 'es2020' | 'es2021' | 'es2022' | 'es2023' | 'es2024' | 'es2025' | 'esnext'
  /** Whether to minify scripts. By default vpt does if project.config.json has `minified`. */
  minify?: boolean
  /** Globs for chunks that run at the first use of one of their bindings. */
  lazy?: string | string[]
  async?: string | string[]
  /** Print only warnings and errors. */
  quiet?: boolean
  /** Write a treemap of the plan to this HTML file. */
  report?: string
  /** Keep the costly moves in this file, and make them again in later runs. */
  plan?: string
  /** Fail if main needs a costly move that the file of `plan` does not have. */
  frozen?: boolean
  /** Components to move out of the main package, by path or by tag. As an object, each with its placeholder. */
  components?: string[] | Record<string, string>
  /** For each route, globs for the sources that it will soon import. */
  preload?: Record<string, string | string[]>
  /** A command of `vpt hotcode` to apply before placing. It does not apply in dev mode. */
  hotcode?: Hotcode
}

export interface Hotcode {
  command: 'slot' | 'debug' | 'split' | 'remove'
  /** The file that `vpt hotcode collect` wrote. All but `slot` need it. */
  profile?: string
  /** Globs for the only chunks or sources to touch. */
  include?: string | string[]
  /** Globs for the chunks or sources to leave whole. */
  exclude?: string | string[]
  /** For `slot` and `debug`: also post the record to this URL. */
  send?: string
  /** For `remove`: leave the cases of a switch alone. */
  keepSwitch?: boolean
}

/** What a plugin tells the binary of a build. `src/input/manifest.rs` reads it. */
export interface Manifest {
  vptChunks: Record<string, ManifestChunk>
  looseStyles?: string[]
  bundledFiles?: string[]
  /** By the path of each source that has 'use worker' or 'use shared'. `script` is the file that has its exports. */
  threads?: Record<string, ThreadInterface & { script: string }>
}

export interface ThreadInterface {
  home: 'worker' | 'app'
  /** `literal` is the code of a constant, and null for a function. */
  exports: { name: string, literal: string | null }[]
}

export interface ManifestChunk {
  source?: string
  inputs?: [source: string, bytes: number][]
  /** The source of each of webpack's modules, by its ID. */
  modules?: Record<string, string>
  styles?: string[]
  isScript?: boolean
}

/** `src/place/sources.rs` describes these two. */
export interface Sources {
  entries: Record<string, string>
  rewritten: Record<string, string>
  styles: string[]
  watched: string[]
}

export interface Lead {
  external?: string
  file?: string
  sibling?: string
}
