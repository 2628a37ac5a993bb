// Bundles src into dist, a complete ESM Mini Program.
import fs from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'

process.chdir(fileURLToPath(new URL('.', import.meta.url)))

const { pages } = JSON.parse(fs.readFileSync('src/app.json', 'utf8'))
const entries = ['app', ...pages, 'components/result-card/index']

await build({
  configFile: false,
  logLevel: 'warn',
  build: {
    manifest: true,
    modulePreload: false,
    target: 'es2022',
    chunkSizeWarningLimit: 1900,
    reportCompressedSize: false,
    rolldownOptions: {
      input: Object.fromEntries(entries.map(name => [name, `src/${name}.js`])),
      output: { entryFileNames: '[name].js', chunkFileNames: 'common/[name]-[hash].js' },
    },
  },
})
fs.cpSync('src', 'dist', { recursive: true, filter: file => !file.endsWith('.js') && !/^src.(features|shared|locales)$/.test(file) })
