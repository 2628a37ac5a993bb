// --plan keeps the costly moves from one run to the next, and --frozen allows no others.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { generateApp } from '../support/apps/generate.mjs'
import { ROUTES, growing } from '../support/growing.mjs'
import { appJson, exists, heavyApp, launch, packages, place, project, read, refuses, scratch, shipped, succeeds, unit, write } from '../support/index.mjs'

const movedIn = out => ROUTES.filter(route => packages(out).of(`${route}.js`))
const textOf = file => fs.readFileSync(file, 'utf8')

function planFile(content) {
  const file = scratch('vpt.plan.json')
  if (content !== undefined) fs.writeFileSync(file, content)
  return file
}

// As version 1 is stored. A fresh plan would move the largest pages, and these are the smallest.
const STORED = `{
  "version": 1,
  "moves": {
    "pages": ["pages/p0", "pages/p1", "pages/p2"],
    "copies": [],
    "waiting": []
  },
  "kilobytes": { "main": 1385, "pages/p0": 98, "pages/p1": 103, "pages/p2": 108 }
}
`

test('the file has the moves and the sizes, and the moved pages open', async t => {
  const file = planFile(), out = place(growing(500_000), '--plan', file), { version, moves, kilobytes } = JSON.parse(textOf(file))
  assert.deepEqual([version, moves], [1, { pages: movedIn(out).map(path.posix.dirname), copies: [], waiting: [] }])
  assert.deepEqual(Object.keys(kilobytes), ['main', ...moves.pages])
  assert.equal(kilobytes.main, Math.ceil(packages(out).bytes.get('') / 1024))
  assert.equal((await launch(t, out).openPage(ROUTES[9])).name, 'p9')
})

test('moves stay when main shrinks, and are only added to when it grows', () => {
  const dir = growing(500_000), file = planFile(), first = movedIn(place(dir, '--plan', file))
  write(dir, heavyApp(100_000))
  assert.deepEqual([movedIn(place(dir)), movedIn(place(dir, '--plan', file))], [[], first])
  write(dir, heavyApp(650_000))
  const grown = movedIn(place(dir, '--plan', file))
  assert.deepEqual([grown.length - first.length, first.filter(route => !grown.includes(route))], [1, []])
})

test('--frozen names the move that it would need, and writes nothing', () => {
  const dir = growing(700_000), file = planFile(STORED), out = scratch()
  refuses(dir, ['place', dir, '--out', out, '--plan', file, '--frozen'], /pages\/p[3-9] would become a subpackage/, 'without --frozen')
  assert.deepEqual([textOf(file), exists(out)], [STORED, false])
})

test('--frozen names a new copy, and allows one that the plan has', () => {
  const page = `Page({ lib: require('../both.js') })`, file = planFile()
  const dir = project({
    ...appJson({ subPackages: ['shop', 'user'].map(root => ({ root, pages: ['p'] })) }), 'app.js': 'App({})',
    ...unit('shop/p', page), ...unit('user/p', page), 'both.js': `exports.own = '${'x'.repeat(50_000)}'`,
  })
  place(dir, '--plan', file)
  refuses(dir, ['place', dir, '--dry-run', '--plan', file, '--frozen', '--main-budget', '10000'], 'both.js would be copied')
  const copied = place(dir, '--plan', file, '--main-budget', '10000')
  assert.deepEqual(shipped(place(dir, '--plan', file, '--frozen')), shipped(copied))
})

test('on seeded apps, a frozen run gives the bytes of the run that wrote the plan', () => {
  for (let seed = 1; seed <= 8; seed++) {
    const dir = scratch('project'), file = planFile(), flags = ['--plan', file, '--main-budget', '0']
    write(dir, generateApp(seed).files)
    const first = place(dir, ...flags), written = textOf(file)
    assert.deepEqual(shipped(place(dir, ...flags, '--frozen')), shipped(first), `seed ${seed}`)
    place(dir, ...flags)
    assert.equal(textOf(file), written, `seed ${seed}`)
  }
})

const SAVED = {
  'as it is stored': STORED,
  'with a BOM and CRLF': `\uFEFF${STORED.replaceAll('\n', '\r\n')}`,
  'as UTF-16': Buffer.from(`\uFEFF${STORED}`, 'utf16le'),
  'with a comment and a trailing comma': STORED.replace('"pages/p2"]', '"pages/p2", /* 已评审 */ ]'),
  'with backslashes': STORED.replace('"pages/p0"', '"pages\\\\p0\\\\"'),
}
for (const [how, content] of Object.entries(SAVED)) {
  test(`a plan of version 1 is followed ${how}`, () => {
    assert.deepEqual(movedIn(place(growing(500_000), '--plan', planFile(content), '--frozen')), ROUTES.slice(0, 3))
  })
}

const REFUSED = {
  'a merge conflict': [`<<<<<<< HEAD\n${STORED}=======\n${STORED}>>>>>>> other\n`, 'merge conflict'],
  'a newer version': [STORED.replace('"version": 1', '"version": 2'), 'newer vpt'],
  'some other JSON': ['{ "name": "shop", "version": "1.0.0" }', 'not a file that --plan has written'],
  'a misspelt key': [STORED.replace('"pages":', '"page":'), 'not a file that --plan has written'],
}
for (const [what, [content, cause]] of Object.entries(REFUSED)) {
  test(`a file with ${what} is refused, and left as it is`, () => {
    const dir = growing(500_000), file = planFile(content)
    refuses(dir, ['place', dir, '--out', scratch(), '--plan', file], 'vpt.plan.json', cause)
    assert.equal(textOf(file), content)
  })
}

test('a move of a page that is gone, or has become a tab, is dropped from the file', () => {
  const file = planFile(STORED), pages = [ROUTES[0], ...ROUTES.slice(2)]
  const out = place(growing(1000, appJson({ pages })), '--plan', file)
  assert.deepEqual([movedIn(out), JSON.parse(textOf(file)).moves.pages], [[ROUTES[2]], ['pages/p2']])
})

test('as a setting, the plan lies beside the config and does not ship, and a dry run leaves it alone', () => {
  const dir = growing(500_000, { 'vpt.config.json': '{ "plan": "vpt.plan.json" }' })
  succeeds(['place', dir, '--dry-run'])
  assert.ok(!exists(dir, 'vpt.plan.json'))
  const first = place(dir)
  assert.match(read(dir, 'vpt.plan.json'), /pages\/p9/)
  assert.deepEqual(shipped(place(dir, '--frozen')), shipped(first))
  assert.ok(!exists(first, 'vpt.plan.json'))
})

test('--frozen needs a plan, and a plan may not lie in the output', () => {
  const dir = growing(1000), out = scratch()
  refuses(dir, ['place', dir, '--out', out, '--frozen'], '--plan')
  refuses(dir, ['place', dir, '--out', out, '--frozen', '--plan', planFile()], 'not there')
  refuses(dir, ['place', dir, '--out', out, '--plan', path.join(out, 'plan.json')], 'ships')
})
