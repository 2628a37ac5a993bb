import type { Options as Settings } from './lib/types'

/** For webpack's `plugins`, beside MpxWebpackPlugin. It does nothing unless that one's mode is `wx`. */
declare class VptPlugin {
  constructor(options?: VptPlugin.Options)
  apply(compiler: object): void
}

declare namespace VptPlugin {
  type Options = Settings
}

export = VptPlugin
