// A peer: each script to CommonJS with Rolldown. All imports are external, so nothing is bundled.
// Usage: node rolldown.mjs TARGET OUT FILE...
import { build } from 'rolldown'

const [target, dir, ...input] = process.argv.slice(2)
await build({
  input,
  external: /^\.\.?\//,
  makeAbsoluteExternalsRelative: false,
  treeshake: false,
  logLevel: 'silent',
  transform: { target },
  output: { dir, format: 'cjs', minify: { compress: false, mangle: false } },
})
