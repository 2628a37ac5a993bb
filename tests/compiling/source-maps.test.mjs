// Source maps still lead to the original source, column for column.
import assert from 'node:assert/strict'
import { SourceMap } from 'node:module'
import path from 'node:path'
import { test } from 'node:test'
import { BUNDLERS, bundle } from '../support/bundlers.mjs'
import { exists, files, holders, launch, lazyApp, place, placeInPlace, project, read, refusesProject, scratch, tree } from '../support/index.mjs'

// Each probe follows something that vpt rewrites, or text whose bytes and UTF-16 units differ in number.
const SOURCES = {
  'app.js': `import { bump, n } from './state.js'\nApp({ load: () => import('./lazy.js'), go() { bump(); probeEntry(n) } })\n`,
  'state.js': `export let n = 0\nexport function bump() {\n  n++; probeWrite(n)\n}\n`,
  'lazy.js': `import { n } from './state.js'\nexport const text = '微信😀'\nexport function go() {\n  use('😀', import.meta.url); probeMeta(n)\n  use(import('./more.js')); probeImport(n)\n}\n`,
  'more.js': 'export default function () { probeDefault() }\n',
}
const PROBES = { probeEntry: 'app.js', probeWrite: 'state.js', probeMeta: 'lazy.js', probeImport: 'lazy.js', probeDefault: 'more.js' }

function locate(text, probe) {
  const lines = text.split(/\r\n|[\n\r\u2028\u2029]/), line = lines.findIndex(each => each.includes(probe))
  return [line, lines[line].indexOf(probe)]
}

/** The map that the host would use: the comment wins, then the file beside. */
function mapOf(dir, file) {
  const url = [...read(dir, file).matchAll(/\/\/# sourceMappingURL=(\S+)/g)].at(-1)?.[1] ?? path.posix.basename(file) + '.map'
  if (url.startsWith('data:')) return { at: file, payload: JSON.parse(Buffer.from(url.split(',')[1], 'base64')) }
  const at = path.posix.join(path.posix.dirname(file), url)
  return { at, payload: JSON.parse(read(dir, at)) }
}

function lookUp(dir, probe) {
  const [file] = holders(dir, probe), position = locate(read(dir, file), probe)
  const { at, payload } = mapOf(dir, file)
  const entry = new SourceMap(payload).findEntry(...position)
  // findEntry settles for the nearest mapping to the left, which would hide a small shift.
  assert.deepEqual([entry.generatedLine, entry.generatedColumn], position, `no mapping starts at ${probe}`)
  return { source: path.resolve(dir, path.dirname(at), payload.sourceRoot ?? '', entry.originalSource), position: [entry.originalLine, entry.originalColumn] }
}

function assertProbes(dir, sources = SOURCES) {
  for (const [probe, file] of Object.entries(PROBES)) {
    const { source, position } = lookUp(dir, probe)
    assert.deepEqual([path.basename(source), position], [file, locate(sources[file], probe)], probe)
  }
}

const build = (bundler, options, root = project(SOURCES)) => bundle(bundler, root, scratch('dist'), { sourcemap: true, ...options })

for (const bundler of BUNDLERS) test(`maps from ${bundler}`, async () => assertProbes(place(await build(bundler))))

test('inline maps', async () => assertProbes(place(await build('esbuild', { sourcemap: 'inline' }))))
test('maps that no comment names', async () => assertProbes(place(await build('rolldown', { sourcemap: 'hidden' }))))

test('chunks with CRLF line ends', async () => {
  const dir = await build('rollup'), copy = Object.fromEntries(files(dir).map(file => [file, read(dir, file).replaceAll('\n', '\r\n')]))
  assertProbes(place(project(copy)))
})

test('a map that moves with its chunk still finds the source file', async () => {
  const root = project(SOURCES), dir = placeInPlace(await build('rolldown', {}, root))
  for (const [probe, file] of Object.entries(PROBES)) assert.equal(lookUp(dir, probe).source, path.join(root, file))
})

test('placing again shifts a map once, and leaves none behind', async () => {
  const dir = await build('rolldown'), expected = tree(place(dir, '--budget', '10'))
  placeInPlace(placeInPlace(dir), '--budget', '10')
  assertProbes(dir)
  assert.deepEqual(tree(dir), expected)
  for (const map of files(dir).filter(file => file.endsWith('.map'))) assert.ok(exists(dir, map.slice(0, -4)), `${map} has no script`)
})

const NAMES_A_MAP = lazyApp('export const v = 1\n//# sourceMappingURL=lazy.js.map')

test('a missing map does not stop the build', async t => {
  assert.equal((await launch(t, place(project(NAMES_A_MAP))).app.load()).v, 1)
})

test('a malformed map is refused', () => {
  for (const map of ['{ "version": 3,', '{ "version": 3, "sources": [], "names": [], "mappings": "!!" }']) {
    refusesProject({ ...NAMES_A_MAP, 'common/lazy.js.map': map }, 'common/lazy.js.map')
  }
})
