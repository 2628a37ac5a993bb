// Real bundlers, set up as a Mini Program's build would set them up.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { files } from './inspect.mjs'

const NAMES = { entryFileNames: '[name].js', chunkFileNames: 'common/[name]-[hash].js' }

/** Each takes { root, input, dir } and options of its own. */
const BUILDERS = {
  async vite({ root, input, dir }, { output = NAMES, ...build }) {
    const vite = await import('vite')
    await vite.build({ root, configFile: false, logLevel: 'error', build: { outDir: dir, emptyOutDir: false, rolldownOptions: { input, output }, ...build } })
  },

  async rolldown({ root, input, dir }, output) {
    const { build } = await import('rolldown')
    await build({ cwd: root, input, logLevel: 'silent', output: { dir, format: 'es', minify: true, ...NAMES, ...output } })
  },

  async rollup({ input, dir }, output) {
    const { rollup } = await import('rollup')
    const npm = { name: 'npm', resolveId: (id, importer) => (importer && !id.startsWith('.') ? createRequire(importer).resolve(id) : null) }
    const bundle = await rollup({ input, plugins: [npm], logLevel: 'silent' })
    await bundle.write({ dir, format: 'es', ...NAMES, ...output })
    await bundle.close()
  },

  /** `metafile` is the path to write one to. */
  async esbuild({ root, input, dir }, { metafile, ...options }) {
    const { build } = await import('esbuild')
    const result = await build({
      absWorkingDir: root, entryPoints: input, outdir: dir, chunkNames: 'common/[name]-[hash]',
      bundle: true, splitting: true, format: 'esm', minify: true, metafile: true, ...options,
    })
    if (metafile) fs.writeFileSync(metafile, JSON.stringify(result.metafile))
  },
}

export const BUNDLERS = Object.keys(BUILDERS)

/** Bundles the app in `root` into `dir`, without emptying it, and copies its JSON, templates and styles. */
export async function bundle(bundler, root, dir, options = {}) {
  const sources = files(root)
  const entries = ['app', ...sources.filter(file => file.endsWith('.wxml')).map(file => file.slice(0, -'.wxml'.length))]
  const input = Object.fromEntries(entries.map(name => [name, path.join(root, name + '.js')]))
  await BUILDERS[bundler]({ root, input, dir }, options)
  for (const file of sources) {
    if (/\.(json|wxml|wxss)$/.test(file) && file !== 'package.json') fs.cpSync(path.join(root, file), path.join(dir, file))
  }
  return dir
}
