// Builds many generated programs at once, and compares what hotcode makes of them with the originals.
import { collect, hotcode } from '../hotcode.mjs'
import { place, project } from '../index.mjs'
import { generate } from './generate.mjs'
import { LATE_MISS, MISS, runAll } from './run.mjs'

/** The first is the one that is trained. */
const INPUTS = [0, 0b111111, 0b010101, 0b101010, 0b000111, 0b110001]

/** HOTCODE_TARGET=esnext turns lowering off, to tell its faults from those of hotcode. */
export const placeForTarget = dir => place(dir, ...(process.env.HOTCODE_TARGET ? ['--target', process.env.HOTCODE_TARGET] : []))

/** The originals' traces, and their profile. */
export async function prepare(seeds) {
  const programs = await Promise.all(seeds.map(async seed => Object.entries(await generate(seed)).map(([name, code]) => [`p${seed}/${name}`, code])))
  const imports = seeds.map(seed => `import './p${seed}/main.js'\n`).join('')
  const dir = project({ ...Object.fromEntries(programs.flat()), 'app.js': `import { ready } from 'vpt:runtime'\n${imports}App({ ready })\n` })
  const [original, slotted, expected] = [placeForTarget(dir), placeForTarget(hotcode('slot', dir)), []]
  for (const input of INPUTS) expected.push((await runAll(original, input)).traces)
  return { dir, slotted, expected, profile: collect((await runAll(slotted, INPUTS[0])).log) }
}

/**
 * Lists where `placed` differs from the originals, and counts the runs that logged a miss. On untrained inputs,
 * `onMiss` says what may follow one: 'anything' (what came before it must still be right), or 'the same'.
 */
export async function compare({ expected }, placed, { onMiss, window } = {}) {
  const faults = []
  let loud = 0
  for (const [i, input] of INPUTS.entries()) {
    const { traces } = await runAll(placed, input, { window })
    for (const [seed, whole] of expected[i]) {
      let [got, want] = [traces.get(seed), whole]
      // The rest of the program ran while the function waited, so only the error can be asked for.
      if (window && i > 0 && got.includes(LATE_MISS)) continue
      const miss = got.indexOf(MISS)
      if (miss >= 0 && onMiss && i > 0 && seed !== 'startup') {
        loud++
        ;[got, want] = onMiss === 'anything' ? [got.slice(0, miss), want.slice(0, miss)] : [got.filter(event => event !== MISS), want]
      }
      const at = [...want, undefined].findIndex((event, n) => event !== got[n])
      if (at >= 0) faults.push(`seed ${seed}, input ${input}, after "${want[at - 1]}": "${got[at]}" instead of "${want[at]}"`)
    }
  }
  return { faults, loud }
}
