// Holds divided apps against what they were. For more: PARTS_APPS=500.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { createRandom } from '../graphs/random.mjs'
import { ROOT, exists, files, project, projectFile, read, scratch, succeeds, write } from '../index.mjs'
import { generateApp, observe } from './apps.mjs'

const [FIRST, COUNT] = [Number(process.env.PARTS_SEED ?? 1), Number(process.env.PARTS_APPS ?? 24)]
export const SEEDS = Array.from({ length: COUNT }, (_, i) => FIRST + i)

/** Each app must do what `expected` does, and a good share of them must have been divided. */
export async function assertSame(apps, expected = dir => dir) {
  let divided = 0
  for (const [index, dir] of apps.entries()) {
    const wanted = await observe(expected(dir))
    for (const flags of [[], ['--main-budget', '0']]) {
      const out = scratch(), { stdout } = succeeds(['place', dir, '--out', out, '--json', ...flags])
      assert.doesNotMatch(stdout, /would be refused/, `seed ${SEEDS[index]}`)
      assert.deepEqual(await observe(out), wanted, `seed ${SEEDS[index]} ${flags.join(' ')}`)
      divided += JSON.parse(stdout).divided.some(({ parts }) => parts > 0)
    }
  }
  assert.ok(divided >= apps.length / 2, `only ${divided} of ${2 * apps.length} were divided`)
}

/** The seeded apps as the package `webpack` builds them. */
export function builtBy(webpack) {
  const jobs = SEEDS.map(seed => {
    const { chance, pick } = createRandom(-seed), input = project(generateApp(seed, { syntaxes: ['esm', 'esm', 'object', 'properties'], hasOnlyImports: true, hasLightMain: true }))
    const entries = files(input).filter(file => file.endsWith('.js') && !file.startsWith('lib/')).map(file => file.slice(0, -3))
    const options = { moduleIds: pick(['natural', 'named', 'deterministic']), concatenateModules: chance(0.5), minimize: chance(0.3), hasTwoChunks: chance(0.5) }
    return { input, output: scratch(), entries, options }
  })
  // webpack 4 needs MD4.
  execFileSync(process.execPath, ['--openssl-legacy-provider', path.join(ROOT, 'tests/support/parts/webpack.cjs'), webpack, JSON.stringify(jobs)])
  return jobs.map(({ input, output }, index) => {
    const requires = ['runtime', 'vendor', 'common'].filter(chunk => exists(output, `${chunk}.js`)).map(chunk => `require('./${chunk}.js');`)
    fs.cpSync(input, output, { recursive: true, filter: file => !file.endsWith('.js') })
    write(output, { 'app.js': requires.join('') + read(output, 'app.js'), ...projectFile({ es6: false, minified: SEEDS[index] % 2 === 0 }) })
    return output
  })
}
