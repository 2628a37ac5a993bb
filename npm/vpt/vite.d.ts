import type { Options as Settings } from './lib/types'

/** For `plugins: [vpt()]` in the config of Vite, Rolldown or Rollup. */
declare function vpt(options?: vpt.Options): { name: string }

declare namespace vpt {
  interface Options extends Settings {
    /** The directory that holds app.json. The default is src, miniprogram or the project's root, whichever has one. */
    source?: string
  }
}

export = vpt
