// `vpt place` on bigapp, beside tools that only transform its scripts.
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, scripts } from '../../tests/support/index.mjs'
import { BIGAPP, DIST, manifest } from '../support/bigapp.mjs'
import { atMost, megabytes, ms, number, table, times } from '../support/markdown.mjs'
import { bestOf } from '../support/process.mjs'
import { sum } from '../support/statistics.mjs'

const MOST_OF_SWC = { esnext: 1 / 3, es2018: 1 / 2 }
const MOST_MEMORY = 200e6

// The binary itself, since the package's launcher would add Node's startup.
const ESBUILD = path.join(BIGAPP, 'node_modules', '@esbuild', `${process.platform}-${process.arch}`, 'bin', 'esbuild')
const files = scripts(DIST).map(file => path.join(DIST, file))
// CommonJS cannot express top-level await, so those peers are spared the one small chunk that has it.
const synchronous = files.filter(file => file !== path.join(DIST, manifest['src/features/stream.js'].file))

const TOOLS = {
  'vpt place': (target, out) => [BINARY, 'place', DIST, '--out', out, '--target', target],
  '@swc/core to SystemJS': target => [process.execPath, 'swc.cjs', target, ...files],
  'esbuild to CommonJS': (target, out) => [ESBUILD, ...synchronous, '--format=cjs', '--minify-whitespace', `--target=${target}`, `--outdir=${out}`, '--log-level=error'],
  'Rolldown to CommonJS': (target, out) => [process.execPath, 'rolldown.mjs', target, out, ...synchronous],
}

function compare([target, most]) {
  const results = bestOf(5, Object.values(TOOLS).map(command => ({ command: out => command(target, out), cwd: BIGAPP })))
  const [vpt, swc] = results
  return [
    table(results.map((tool, i) => ({
      [target]: Object.keys(TOOLS)[i],
      'CPU': ms(tool.cpu),
      'Wall': ms(tool.wall),
      'Peak memory': megabytes(tool.memory),
      'vpt ÷ it: CPU': times(vpt.cpu / tool.cpu),
      'vpt ÷ it: wall': times(vpt.wall / tool.wall),
      'vpt ÷ it: memory': times(vpt.memory / tool.memory),
    }))),
    `CPU time against swc, ${atMost(vpt.cpu / swc.cpu, most, times)}. Memory, ${atMost(vpt.memory, MOST_MEMORY, megabytes)}. Cores busy: ${number(vpt.cpu / vpt.wall, 2)}.`,
  ]
}

function compareMinifying() {
  const [vpt, esbuild] = bestOf(5, [
    out => [BINARY, 'place', DIST, '--out', out, '--minify'],
    out => [ESBUILD, ...synchronous, '--format=cjs', '--minify', '--target=es2018', `--outdir=${out}`, '--log-level=error'],
  ].map(command => ({ command, cwd: BIGAPP })))
  const figures = tool => `${ms(tool.cpu)} of CPU, ${ms(tool.wall)} of wall time and ${megabytes(tool.memory)}`
  return `Minifying, vpt takes ${figures(vpt)}; esbuild ${figures(esbuild)}. CPU ratio ${times(vpt.cpu / esbuild.cpu)}, ${atMost(vpt.cpu / esbuild.cpu, 1, times)}.`
}

export default () => [
  `bigapp: ${files.length} scripts of ${megabytes(sum(files.map(file => fs.statSync(file).size)), 1)}. Whole processes, best of 5.`,
  ...Object.entries(MOST_OF_SWC).flatMap(compare),
  compareMinifying(),
]
