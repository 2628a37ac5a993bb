// How the time and memory of each command grow with ten times the bytes, the chunks, or both.
import fs from 'node:fs'
import path from 'node:path'
import { collect, hotcode, saved, session } from '../../tests/support/hotcode.mjs'
import { BINARY, place, scripts } from '../../tests/support/index.mjs'
import { generatedApp } from '../support/generated-app.mjs'
import { atMost, megabytes, ms, number, table, times } from '../support/markdown.mjs'
import { bestOf } from '../support/process.mjs'
import { computedRequires, importChain, manyComponents, manyExports, manyModules, manyPages, ownImages, sharedImages, starFan } from '../support/shapes.mjs'
import { sum } from '../support/statistics.mjs'

// Ten times this is near the most that the host takes.
const [BYTES, CHUNKS] = [2.5e6, 1000]
const SIZES = { 'Base': [BYTES, CHUNKS], '10× bytes': [BYTES * 10, CHUNKS], '10× chunks': [BYTES, CHUNKS * 10], '10× both': [BYTES * 10, CHUNKS * 10] }
const MOST_GROWTH = 12

// Each has its maker and its two sizes.
const SHAPES = {
  'A fan of `export *`': [starFan, 800, 8000],
  'A chain of `import()` targets': [importChain, 400, 4000],
  'Pages': [manyPages, 200, 2000],
  'Pages that may each show any image': [sharedImages, 300, 3000],
  'Pages with their own images': [ownImages, 300, 3000],
  'Pages with a computed `require`': [computedRequires, 300, 3000],
  'Components of one page': [manyComponents, 400, 4000],
  'Exports of one module': [manyExports, 1000, 10_000],
  "Modules of one chunk of webpack's": [manyModules, 1000, 10_000],
}

const OUTPUTS = { 'The summary': () => [], '`--json` and `--report`': out => ['--json', '--report', `${out}.html`] }

const COMMANDS = {
  'place': ({ dir }, out) => ['place', dir, '--out', out],
  'hotcode slot': ({ dir }, out) => ['hotcode', 'slot', dir, '--out', out],
  'hotcode collect': ({ log }, out) => ['hotcode', 'collect', log, '--profile', out],
  'hotcode remove': ({ dir, profile }, out) => ['hotcode', 'remove', dir, '--profile', profile, '--out', out],
  'hotcode debug': ({ dir, profile }, out) => ['hotcode', 'debug', dir, '--profile', profile, '--out', out],
  'hotcode split': ({ dir, profile }, out) => ['hotcode', 'split', dir, '--profile', profile, '--out', out],
  'hotcode explain ID': ({ dir }) => ['hotcode', 'explain', '1', dir],
  'hotcode explain --profile': ({ profile }) => ['hotcode', 'explain', '--profile', profile],
}

async function prepare([bytes, chunks]) {
  const dir = generatedApp(bytes, chunks), log = await session(place(hotcode('slot', dir)), app => app.train())
  return { dir, log: saved(log), profile: collect(log) }
}

function describe(name, { dir }) {
  const sizes = scripts(dir).map(file => fs.statSync(path.join(dir, file)).size)
  return `${name}: ${megabytes(sum(sizes), 1)} in ${number(sizes.length)} scripts.`
}

function shapeRows([name, [make, ...counts]]) {
  const dirs = counts.map(count => make(count))
  return Object.entries(OUTPUTS).map(([output, flags]) => ({ 'Shape': `${name}: ${counts.map(count => number(count)).join(' → ')}`, 'With': output, ...growthOf(dirs, flags) }))
}

function growthOf(dirs, flags) {
  // A dry run, since flushing thousands of small files to disk would hide the growth.
  const [small, large] = bestOf(3, dirs.map(dir => ({ command: out => [BINARY, 'place', dir, '--dry-run', ...flags(out)], cwd: path.dirname(dir) })))
  return {
    'CPU': `${ms(small.cpu)} → ${ms(large.cpu)}`,
    'Peak memory': `${megabytes(small.memory)} → ${megabytes(large.memory)}`,
    'Target': atMost(Math.max(large.cpu / small.cpu, large.memory / small.memory), MOST_GROWTH, times),
  }
}

export default async function () {
  const names = Object.keys(SIZES), apps = []
  for (const size of Object.values(SIZES)) apps.push(await prepare(size))
  const rows = Object.entries(COMMANDS).map(([name, args]) => {
    const [base, ...larger] = bestOf(3, apps.map(app => ({ command: out => [BINARY, ...args(app, out)], cwd: path.dirname(app.dir) })))
    const growth = larger.map(result => ['cpu', 'wall', 'memory'].map(key => result[key] / base[key]))
    return {
      'Command': `\`${name}\``,
      'Base': [ms(base.cpu), ms(base.wall), megabytes(base.memory)].join(' / '),
      ...Object.fromEntries(growth.map((ratios, i) => [names[i + 1], ratios.map(ratio => `${number(ratio, 1)}×`).join(' / ')])),
      'Target': atMost(Math.max(...growth.flat()), MOST_GROWTH, times),
    }
  })
  return [`CPU time / wall time / peak memory, best of 3. ${apps.map((app, i) => describe(names[i], app)).join(' ')}`, table(rows), table(Object.entries(SHAPES).flatMap(shapeRows))]
}
