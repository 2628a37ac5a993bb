// Bundles a workload into a one-page Mini Program.
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'rolldown'
import { writeProject } from '../../tests/support/skeleton.mjs'

export const at = (...parts) => path.join(fileURLToPath(new URL('.', import.meta.url)), ...parts)

const TIMERS = at('src/lib/idle-timers.js')

/** Builds src/`name`.js into dist/`as`, and returns that directory. */
export async function bundle(name, { as = name, plugins = [] } = {}) {
  const dir = at('dist', as)
  await build({
    cwd: at(),
    input: `src/${name}.js`,
    platform: 'browser',
    plugins,
    transform: {
      target: 'es2020',
      define: { 'process.env.NODE_ENV': '"production"' },
      inject: { setTimeout: [TIMERS, 'setTimeout'], clearTimeout: [TIMERS, 'clearTimeout'] },
    },
    output: { file: path.join(dir, 'app.js'), format: 'esm', minify: true, comments: false, sourcemap: 'hidden' },
  })
  writeProject(dir, {})
  return dir
}
