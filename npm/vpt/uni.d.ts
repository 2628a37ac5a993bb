import type { Options as Settings } from './lib/types'

/** For `plugins: [uni(), vpt()]` in vite.config.js. It does nothing unless the target is mp-weixin. */
declare function vpt(options?: vpt.Options): { name: string }[]

declare namespace vpt {
  type Options = Settings
}

export = vpt
