// Builds apps as a framework would: `node webpack.cjs WEBPACK JOBS`, where each job is `{ input, output, entries, options }`.
'use strict'

const webpack = require(process.argv[2])

const isFour = webpack.version.startsWith('4.')

function configure({ input, output, entries, options: { moduleIds, concatenateModules, minimize, hasTwoChunks } }) {
  const shared = (name, test) => ({ name, test, chunks: 'all', minChunks: 1, enforce: true })
  const cacheGroups = { default: false, vendor: shared('vendor', /[\\/]lib[\\/]/), ...(hasTwoChunks && { common: { ...shared('common', /m[02468]\.js/), priority: 1 } }) }
  return {
    mode: 'production',
    context: input,
    entry: Object.fromEntries(entries.map(entry => [entry, `./${entry}.js`])),
    output: { path: output, globalObject: 'wx', hashFunction: 'sha256', ...(!isFour && { chunkLoadingGlobal: 'webpackJsonp' }) },
    optimization: {
      moduleIds: isFour && moduleIds === 'deterministic' ? 'hashed' : moduleIds,
      concatenateModules,
      minimize,
      runtimeChunk: { name: 'runtime' },
      splitChunks: { cacheGroups },
    },
    performance: false,
  }
}

webpack(JSON.parse(process.argv[3]).map(configure), (error, stats) => {
  if (error || stats.hasErrors()) throw error || new Error(stats.toString('errors-only'))
})
