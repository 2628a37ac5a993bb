// Deep input is placed or refused. It never overflows the stack.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { PAGE, holders, lazyApp, mentions, project, scratch, start, vpt } from '../support/index.mjs'

const expression = (open, close, core = '1') => n => `export const v = ${open.repeat(n)}${core}${close.repeat(n)}`
const statement = (open, close = '') => n => `export let v; ${open.repeat(n)} v = 1; ${close.repeat(n)}`
const withObject = make => n => `const o = Object.assign(() => o, { n: 1 }); o.o = o; let a; ${make(n)}`

// At an even depth each makes `v` equal to 1. Many of them nest with no bracket at all.
const KINDS = {
  parentheses: expression('(', ')'),
  arrays: expression('[', '][0]'),
  objects: expression('{a:', '}.a'),
  calls: expression('Number(', ')'),
  spreads: expression('Number(...[', '])'),
  templates: expression('+`${', '}`'),
  functions: expression('function(){return ', '}()'),
  'called arrows': expression('(()=>', ')()'),
  classes: expression('new class{a=', '}().a'),
  'default parameters': expression('((a=', ')=>a)()'),
  'brackets between closers in strings': expression('(")",', ')'),
  'brackets between closers in regular expressions': expression('(/[)"]/,', ')'),
  'brackets between closers in comments': expression('(/*)*/', ')'),
  'unary operators': expression('~', ''),
  'keyword operators': n => `export const v = +!!(${'typeof '.repeat(n)}1)`,
  exponents: expression('1**', ''),
  sums: expression('', '+0'),
  'logical operators': expression('0||', ''),
  conditionals: expression('0?0:', ''),
  'conditionals in the middle': expression('1?', ':0'),
  assignments: withObject(expression('a=', '')),
  'assignments to an export': n => `export let v; ${'v='.repeat(n)}1`,
  'curried arrows': n => `export const v = (${'a=>'.repeat(n)}1).length`,
  members: withObject(n => `export const v = o${'.o'.repeat(n)}.n`),
  'optional members': withObject(n => `export const v = o${'?.o'.repeat(n)}.n`),
  'chained calls': withObject(n => `export const v = o${'()'.repeat(n)}.n`),
  'tagged templates': withObject(n => `export const v = o${'``'.repeat(n)}.n`),
  new: n => `function F() { return F } export const v = +!!${'new '.repeat(n)}F`,
  await: expression('await ', ''),
  heritage: n => `export const v = +!!${'class extends '.repeat(n)}Object${'{}'.repeat(n)}`,
  patterns: n => `const o = {}; o.o = o; export const v = 1, ${'{o:'.repeat(n)}a${'}'.repeat(n)} = o`,
  blocks: statement('{', '}'),
  ifs: statement('if(1)'),
  'else-ifs': statement('if(0);else '),
  loops: statement('for(;!v;)'),
  'do-whiles': statement('do ', 'while(0);'),
  labels: n => `export let v; ${Array.from({ length: n }, (_, i) => `l${i}:`).join('')} v = 1`,
}

function survives(files, name) {
  const out = scratch(), { status, stderr } = vpt(['place', project(files), '--out', out])
  if (status !== 0) mentions(stderr, name)
  assert.ok(stderr.length < 5000, `${stderr.length} characters`)
  return status === 0 && out
}

for (const [kind, make] of Object.entries(KINDS)) {
  test(`${kind}: 100 deep runs`, async t => assert.equal((await start(t, lazyApp(make(100))).app.load()).v, 1))

  test(`${kind}: as deep as a package can hold`, () => {
    const depth = Math.floor(1_500_000 / ((make(2000).length - make(1000).length) / 1000))
    const out = survives(lazyApp(make(depth) + `\nexport const mark = 'LAZY_MARK'`), 'lazy.js')
    if (out) assert.equal(holders(out, 'LAZY_MARK').length, 1)
  })
}

test('brackets that never close', () => {
  for (const open of ['(', '[', '{', '`${']) assert.ok(!survives(lazyApp('export const v = ' + open.repeat(500_000)), 'lazy.js'))
})

test('length is not depth', async t => {
  const n = 50_000, open = '('.repeat(n)
  const lazy = await start(t, lazyApp(`// ${open}\n/* ${open} */ let a = 0; ${'a++\n'.repeat(n)} ${'if (a) { a++ }'.repeat(n)}
    export const v = [a, '${open}'.length, \`${open}\`.length, /[${open}]/.test('('), [${'-1,'.repeat(n)}].length]`)).app.load()
  assert.deepEqual([...lazy.v], [2 * n, n, n, true, n])
})

test('a generated sum of 2,000 terms runs', async t => {
  assert.equal((await start(t, lazyApp(`const a = 1; export const v = a${'+a'.repeat(1999)}`)).app.load()).v, 2000)
})

test('deep JSON', () => {
  const deep = '['.repeat(500_000) + ']'.repeat(500_000)
  const texts = {
    'app.json': `{ "pages": ["${PAGE}"], "x": ${deep} }`,
    [`${PAGE}.json`]: `{ "x": ${deep} }`,
    '.vite/manifest.json': `{ "x": ${deep} }`,
    'common/lazy.js.map': `{ "version": 3, "x": ${deep} }`,
    'vpt.lock': deep,
  }
  for (const [file, text] of Object.entries(texts)) survives({ ...lazyApp(), [file]: text }, file)
})
