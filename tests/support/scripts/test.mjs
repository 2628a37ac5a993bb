// `npm test` runs everything, and `npm run test:quick` all but the slow tests. `npm test -- moves reports/why` runs only that folder and that file.
import os from 'node:os'
import path from 'node:path'
import { ROOT } from '../binary.mjs'
import { files } from '../inspect.mjs'
import { install } from '../install.mjs'
import { build, run } from './steps.mjs'

const SLOW = [
  // These run frameworks, kits, compilers, image codecs or a browser.
  /^(plugins|shrinking|verify)\//, /html-report|recipes|vant-and-tdesign/, /^compiling\/.*-sizes/,
  // These try many seeds, faults or huge inputs.
  /random|deep-graphs/, /^safety\/(concurrent-runs|containment|failed-writes|fuzz|nesting|restore-law)/,
  // These wait for watchers, or place an app several times for each of many cases.
  /^watching\/(hot-reload|watch)/, /^hotcode\/(split-|commonjs|early-visits|hazards)/, /^async\/(uses|waiting-pages)/, /lowering|webpack-chunks|plan-file/, /^reports\/advice/,
]

const topics = process.argv.slice(2).map(topic => topic.replaceAll('\\', '/').replace(/^tests\/|\/$|\.test\.mjs$/g, ''))
// Listed here because neither Node 20 nor Windows' shell expands a glob.
const all = files(path.join(ROOT, 'tests')).filter(file => file.endsWith('.test.mjs'))

function filesOf(topic) {
  const isOfTopic = file => file === `${topic}.test.mjs` || file.startsWith(`${topic}/`)
  const found = all.filter(topic === '--quick' ? file => !SLOW.some(pattern => pattern.test(file)) : isOfTopic)
  if (found.length) return found
  console.error(`tests/ has no folder or file "${topic}"`)
  process.exit(2)
}

const chosen = topics.length ? topics.flatMap(filesOf) : all
install(ROOT)
build()
if (!topics.length) run('cargo', 'test', '--locked')
// Node's default leaves one core idle.
const concurrency = `--test-concurrency=${os.availableParallelism()}`
run(process.execPath, '--test', concurrency, '--test-reporter=spec', ...chosen.map(file => path.join('tests', file)))
