import type { Options as Settings } from './lib/types'

/**
 * For `plugins: [uni(), vpt()]` in vite.config.js, or `configureWebpack: { plugins: [vpt()] }` in vue.config.js.
 * It does nothing unless the target is mp-weixin.
 */
declare function vpt(options?: vpt.Options): { name: string }[] & { apply(compiler: unknown): void }

declare namespace vpt {
  type Options = Settings
}

export = vpt
