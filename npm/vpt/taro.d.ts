import type { Options as Settings } from './lib/types'

/** For `plugins: ['vpt/taro']`, or `plugins: [['vpt/taro', options]]`, in config/index.js. Taro calls it. */
declare function vpt(context: object, options?: vpt.Options): void

declare namespace vpt {
  type Options = Settings
}

export = vpt
