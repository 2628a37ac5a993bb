// `vpt place` on native projects, beside WeChat's own compiler. $PROJECTS lists more directories, as $PATH does.
import { execSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, ROOT, scratch } from '../../tests/support/index.mjs'
import { nativeProject } from '../../tests/support/kits.mjs'
import { atMost, ms, number, table } from '../support/markdown.mjs'
import { bestOf } from '../support/process.mjs'
import { manyPages } from '../support/shapes.mjs'

const COMPILER = path.join(ROOT, 'benches', 'compiler')
const MOST_OF_COMPILER = 1 / 20

function compare([name, dir]) {
  // One round, in a new directory, since the compiler leaves a cache where it runs.
  const cwd = path.dirname(scratch())
  const [vpt, compiler] = bestOf(1, [
    { command: out => [BINARY, 'place', dir, '--out', out], cwd },
    { command: () => [process.execPath, path.join(COMPILER, 'compile.cjs'), dir], cwd },
  ])
  const share = ratio => number(ratio, 3)
  return {
    'Project': name,
    'vpt: CPU': ms(vpt.cpu),
    "WeChat's compiler: CPU": ms(compiler.cpu),
    'Ratio': share(vpt.cpu / compiler.cpu),
    'Target': atMost(vpt.cpu / compiler.cpu, MOST_OF_COMPILER, share),
  }
}

export default function () {
  if (!fs.existsSync(path.join(COMPILER, 'node_modules'))) {
    execSync('npm install --no-package-lock --ignore-scripts --no-audit --no-fund', { cwd: COMPILER, stdio: ['ignore', 2, 2] })
  }
  const given = process.env.PROJECTS?.split(path.delimiter).map(dir => [path.basename(dir), path.resolve(dir)]) ?? []
  return [table([['With Vant and TDesign', nativeProject()], ['200 generated pages', manyPages(200)], ...given].map(compare))]
}
