// Damaged input is used or refused, and valid scripts give output that parses.
// FUZZ_RUNS sets the cases of each kind, FUZZ_SEED the first seed, and KEEP=1 keeps the files.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { test } from 'node:test'
import { parse } from 'acorn'
import { transformSync } from 'esbuild'
import { assertEdition } from '../support/editions.mjs'
import { createRandom } from '../support/graphs/random.mjs'
import { bulk, collect, hotcode, saved, session, textOf } from '../support/hotcode.mjs'
import { BINARY, PAGE, appJson, lazyApp, place, project, read, refusesProject, scratch, tree, unit, write } from '../support/index.mjs'
import { mutateJson, mutateText } from '../support/mutate.mjs'
import { SNIPPETS } from '../support/snippets.mjs'

const RUNS = Number(process.env.FUZZ_RUNS ?? 20), FIRST = Number(process.env.FUZZ_SEED ?? 1)

function survives(...args) {
  const { status, signal, stderr } = spawnSync(BINARY, args, { encoding: 'utf8', timeout: 30_000, maxBuffer: 1 << 28 })
  assert.ok(status === 0 || (status === 1 && stderr.includes('error')), `vpt ${args.join(' ')} ended with ${signal ?? status}: ${stderr.slice(0, 400)}`)
  return { ok: status === 0, stderr }
}

function fuzz(name, check) {
  test(name, () => {
    const failures = []
    for (let seed = FIRST; seed < FIRST + RUNS; seed++) {
      try {
        check(createRandom(seed))
      } catch (error) {
        failures.push(`seed ${seed}: ${error.message}`)
      }
    }
    assert.ok(!failures.length, failures.join('\n'))
  })
}

const LAZY = `export const mark = global?.mark ?? '微信'\nexport function cold(a) { if (a) return ${bulk('LAZY')} }`
const APP = { ...lazyApp(LAZY), 'app.js': `App({ load: () => import('./common/lazy.js'), cold(a) { return a ? ${bulk('COLD')} : 0 } })` }
const dir = project(APP), slotted = place(hotcode('slot', dir))
const LOG = await session(slotted, app => app.load()), PROFILE = textOf(collect(LOG))
const MISS = `${/vpt-hotcode:1:app.js:\w+/.exec(LOG)[0]}:miss:2;\n`

fuzz('profiles', random => {
  const profile = saved(mutateJson(random, PROFILE), 'profile.json')
  survives('hotcode', random.pick(['split', 'remove', 'debug']), dir, '--profile', profile, '--out', scratch())
  survives(...random.pick([['hotcode', 'collect', saved(LOG + MISS)], ['hotcode', 'explain']]), '--profile', profile)
})

fuzz('console lines', random => {
  const profile = saved(PROFILE, 'profile.json'), log = saved(mutateText(random, random.pick([LOG, MISS, LOG + MISS])))
  survives('hotcode', 'collect', log, '--profile', profile, ...random.pick([[], ['--build', dir]]))
  const { ok, stderr } = survives('hotcode', 'split', dir, '--profile', profile, '--out', scratch())
  assert.ok(ok, `collect spoiled the profile: ${stderr}`)
})

const PLACED = tree(slotted)
fuzz('records', random => {
  const copy = scratch('dist'), name = random.pick(['vpt.lock', 'vpt-hotcode.lock', 'vpt-staging/journal'])
  const steps = JSON.stringify([{ name: 'app.json', old: null, staged: null }, { name: 'common/a.js', old: null, staged: 0 }])
  write(copy, Object.fromEntries(Object.entries(PLACED).map(([file, bytes]) => [file, Buffer.from(bytes, 'latin1')])))
  // containment.test.mjs has the names that lead outside. These stay in the scratch directory whatever vpt does.
  const damaged = mutateJson(random, PLACED[name] ?? steps).replaceAll('../', '').replace(/"\/+/g, '"')
  write(copy, { [name]: damaged, ...(name in PLACED ? {} : { 'vpt-staging/0': '' }) })
  survives(...random.pick([['place'], ['place'], ['hotcode', 'slot'], ['hotcode', 'explain', '1'], ['why', 'lazy.js']]), copy)
})

fuzz('specifiers', random => {
  const text = JSON.stringify(mutateText(random, random.pick(['./common/lazy.js', './common/lazy', '/common/lazy.js', '@/lazy', 'pkg/a', 'vpt:runtime'])))
  const code = random.pick([`import ${text}`, `export * from ${text}`, `import(${text})`, `require(${text})`, `import(${text} + global.a)`])
  const out = scratch(), files = { ...APP, ...appJson({ resolveAlias: { '@/*': 'common/*' } }), 'miniprogram_npm/pkg/a.js': 'exports.a = 1', 'app.js': `${code}; App({})` }
  if (survives('place', project(files), '--out', out).ok) assertEdition(out, 2018)
})

const MAPPED = transformSync(LAZY, { sourcemap: true, sourcefile: '../node_modules/pkg/lazy.js' })
const INDEXED = JSON.stringify({ version: 3, sections: [{ offset: { line: 0, column: 0 }, map: JSON.parse(MAPPED.map) }] })
fuzz('source maps', random => {
  const { mappings } = JSON.parse(MAPPED.map)
  const map = random.chance(0.5) ? JSON.stringify({ ...JSON.parse(MAPPED.map), mappings: mutateText(random, mappings, [...'ACDgh/+,;', '+/////D', '//////D']) }) : mutateJson(random, random.pick([MAPPED.map, INDEXED]))
  const url = random.pick(['lazy.js.map', `data:application/json;base64,${Buffer.from(map).toString('base64')}`])
  const input = project({ ...APP, 'common/lazy.js': `${MAPPED.code}//# sourceMappingURL=${random.chance(0.1) ? mutateText(random, url) : url}\n`, 'common/lazy.js.map': map })
  survives('place', input, '--out', scratch(), '--json')
  survives('hotcode', 'slot', input, '--out', scratch(), ...random.pick([[], ['--include', 'node_modules/**']]))
})

const SETTINGS = {
  ...appJson({ subPackages: [{ root: 'shop', name: 's', pages: ['cart'], independent: false }], preloadRule: { [PAGE]: { packages: ['s'] } }, resolveAlias: { '@/*': 'common/*' }, workers: 'work' }),
  [`${PAGE}.json`]: JSON.stringify({ usingComponents: { box: '/ui/box' }, componentPlaceholder: { box: 'view' } }),
  'project.config.json': JSON.stringify({ setting: { es6: true, babelSetting: { ignore: [] } }, packOptions: { ignore: [{ type: 'glob', value: '**/*.png' }, { type: 'regexp', value: '\\.gif$' }] } }),
  '.vite/manifest.json': JSON.stringify({ 'app.js': { file: 'app.js', name: 'app', isEntry: true, css: ['a.css'], dynamicImports: ['l.js'] }, 'l.js': { file: 'common/lazy.js' } }),
}
fuzz("WeChat's JSON files and manifests", random => {
  const name = random.pick(['app.json', ...Object.keys(SETTINGS)])
  const files = { ...APP, ...unit('shop/cart', 'Page({})'), ...unit('ui/box', 'Component({})', { component: true }), 'work/w.js': '', 'a.css': '', ...SETTINGS }
  survives('place', project({ ...files, [name]: mutateJson(random, SETTINGS[name]) }), '--out', scratch())
})

const TOKENS = ['?.', '??', '??=', '||=', '**', 'await ', 'async ', 'yield ', 'static ', 'export ', 'new ', 'this', 'super.a', '#a', '=>', '...', '/**/', '//\n', '\n', '1n', '(0)', 'class{}', 'import.meta', 'arguments', 'a:']

function isValid(code, form) {
  try {
    return Boolean(parse(code, { ecmaVersion: 2022, sourceType: form }))
  } catch {
    return false
  }
}

/** Few random edits leave a script valid, so this tries many. */
function validMutant(random, code, form) {
  for (let tries = 0; tries < 60; tries++) {
    const mutant = mutateText(random, code, TOKENS)
    if (isValid(mutant, form)) code = mutant
  }
  return code
}

const withScript = (files, code) => project({ ...files, 'main.js': code, 'app.js': `App({ load: () => import('./main.js') })` })

fuzz('damaged scripts', random => {
  const { files } = random.pick(SNIPPETS), input = withScript(files, mutateText(random, files['main.js'], TOKENS))
  for (const command of [['place'], ['hotcode', 'slot']]) survives(...command, input, '--out', scratch())
})

const VALID = SNIPPETS.filter(({ files, form }) => isValid(files['main.js'], form))
fuzz('valid scripts', random => {
  const { files, form } = random.pick(VALID), input = withScript(files, validMutant(random, files['main.js'], form))
  const [placed, probed] = [scratch(), scratch()]
  // A valid script may still be refused, as for an import of a missing file. Probes must not add a reason.
  if (!survives('place', input, '--out', placed).ok) return
  assert.doesNotThrow(() => assertEdition(placed, 2018), `placing ${input}:\n${read(input, 'main.js')}`)
  for (const args of [['hotcode', 'slot', input, '--out', probed], ['place', probed]]) {
    const { ok, stderr } = survives(...args)
    assert.ok(ok, `${input}: ${stderr}`)
  }
  assert.doesNotThrow(() => assertEdition(probed, 2018), `probing ${input}:\n${read(input, 'main.js')}`)
})

// Strict code forbids these, and every chunk is strict.
for (const escape of ['\\08', '\\09', '\\8', '\\9']) {
  test(`a chunk with ${escape} in a string is refused`, () => void refusesProject(lazyApp(`export const a = '${escape}'`), 'lazy.js'))
}
