// The startup time that --lazy saves an app which imports one of bigapp's features statically, and uses it later.
import assert from 'node:assert/strict'
import { packages, place, project, read } from '../../tests/support/index.mjs'
import { DIST, chunksOf } from '../support/bigapp.mjs'
import { megabytes, ms, number, table } from '../support/markdown.mjs'
import { probe } from '../support/process.mjs'
import { median } from '../support/statistics.mjs'

const FEATURES = { 'ECharts': 'chart', 'three.js': 'scene', 'math.js': 'calculator' }
const ENGINES = { JIT: [], jitless: ['--jitless'] }
const ROUNDS = 7

function compare([library, feature]) {
  const chunks = chunksOf(`src/features/${feature}.js`)
  const dir = project({ ...Object.fromEntries(chunks.map(chunk => [chunk, read(DIST, chunk)])), 'app.js': `import { run } from './${chunks[0]}'; App({ use: () => run() })` })
  const builds = [place(dir), place(dir, '--lazy', chunks[0])]

  return Object.entries(ENGINES).map(([engine, flags]) => {
    // A new process each time, so that nothing is compiled yet.
    const rounds = Array.from({ length: ROUNDS }, () => builds.map(out => probe('startup-time.mjs', flags, out)))
    for (const [eager, lazy] of rounds) assert.equal(lazy.result, eager.result)
    const [launch, use] = ['launch', 'use'].map(key => builds.map((_, i) => median(rounds.map(round => round[i][key]))))
    return {
      'Library': `${library}, ${engine}`,
      'Main': megabytes(packages(builds[0]).bytes.get(''), 2),
      'Startup': ms(launch[0]),
      'With `--lazy`': ms(launch[1]),
      'Saved': `${number(100 * (1 - launch[1] / launch[0]))}%`,
      'First use': ms(use[0]),
      'First use with `--lazy`': ms(use[1]),
    }
  })
}

export default () => [`On the host model, which reads and parses each script at startup either way. Medians of ${ROUNDS} processes.`, table(Object.entries(FEATURES).flatMap(compare))]
