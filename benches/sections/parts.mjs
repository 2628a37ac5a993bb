// What dividing adds to a run, beside a run in which `keepInMain` keeps the same files whole.
// $PROJECTS lists more directories, as $PATH does.
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, scratch, succeeds } from '../../tests/support/index.mjs'
import { atMost, ms, number, table, times } from '../support/markdown.mjs'
import { bestOf } from '../support/process.mjs'
import { manyExports, manyModules } from '../support/shapes.mjs'

const MOST_OF_WHOLE = 4 / 3

/** About 2 MB of code. */
const COUNT = 8000

function row([name, dir]) {
  const planWith = (...flags) => JSON.parse(succeeds(['place', dir, '--out', scratch(), '--dry-run', '--json', ...flags]).stdout)
  const divided = planWith(), config = scratch('vpt.config.json')
  fs.writeFileSync(config, JSON.stringify({ keepInMain: divided.divided.map(script => script.path) }))
  const placing = (...flags) => ({ command: out => [BINARY, 'place', dir, '--out', out, ...flags] })
  const [withParts, whole] = bestOf(9, [placing(), placing('--config', config)])
  return {
    'App': name,
    'Main, whole': number(planWith('--config', config).packages[0].bytes),
    'Main, divided': number(divided.packages[0].bytes),
    'CPU, whole': ms(whole.cpu),
    'CPU, divided': ms(withParts.cpu),
    'Ratio': times(withParts.cpu / whole.cpu),
    'Target': atMost(withParts.cpu / whole.cpu, MOST_OF_WHOLE, times),
  }
}

export default function () {
  const given = process.env.PROJECTS?.split(path.delimiter).map(dir => [path.basename(dir), path.resolve(dir)]) ?? []
  return [table([["One chunk of webpack's, and nothing else", manyModules(COUNT)], ['One module, and nothing else', manyExports(COUNT)], ...given].map(row))]
}
