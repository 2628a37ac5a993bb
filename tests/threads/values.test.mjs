// What crosses between the threads is copied as structuredClone copies it.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { inspect } from 'node:util'
import { createRandom } from '../support/graphs/random.mjs'
import { mentions, plain, projectFile } from '../support/index.mjs'
import { startJob, withJob } from '../support/threads.mjs'

const ECHO = withJob(`export async function echo(value) { return value }\nexport async function raise(value) { throw value }`)

const LEAVES = [
  'undefined', 'null', 'true', '0', '-0', 'NaN', '-Infinity', '1e21', '0.1', '-(2n ** 70n)', `''`, `'\\ud800\\u2028汉"\\\\'`, `'-0'`,
  'new Date(1e12)', 'new Date(NaN)', '/a\\/[b]/dgy', 'Object(1n)', 'new Number(-0)', `new String('ab')`, 'new Boolean(false)',
  'new ArrayBuffer(0)', 'BYTES', 'new Uint8Array(BYTES, 3, 2)', 'new Uint16Array(BYTES, 8, 0)', 'new Float64Array([NaN, -0])', 'new DataView(BYTES, 1, 5)',
  'new BigInt64Array([-1n])', 'new Uint8ClampedArray(3)', `new RangeError('far')`, 'Object.create(null)', 'new (class Point { x = 1; get y() { return 2 } })', 'Array(4)',
]
const KEYS = ['a', '0', '7', 'a.b', '', '__proto__', 'toJSON', 'length', 'constructor', '_sabId', '__nativeBuffers__', '键']

/** The source of a random value. It may hold an object twice, and itself. */
function randomValue(random) {
  const lines = ['const BYTES = Uint8Array.from({ length: 16 }, (_, index) => index).buffer', 'const made = []']
  let count = 0
  function value(depth) {
    if (count && random.chance(0.15)) return `made[${random.below(count)}]`
    if (!depth || random.chance(0.3)) return random.pick(LEAVES)
    const own = `made[${count++}]`, kind = random.pick(['{}', '[]', '[]', 'new Map()', 'new Set()'])
    lines.push(`${own} = ${kind}`)
    for (let left = random.below(4); left > 0; left--) {
      const [key, item] = [random.pick(KEYS), value(depth - 1)]
      if (kind === 'new Map()') lines.push(`${own}.set(${value(depth - 1)}, ${item})`)
      else if (kind === 'new Set()') lines.push(`${own}.add(${item})`)
      else if (kind === '[]' && (key === 'length' || random.chance(0.7))) lines.push(`${own}.push(${item})`)
      else lines.push(`Object.defineProperty(${own}, '${key}', { value: ${item}, enumerable: true, configurable: true, writable: true })`)
    }
    return own
  }
  const root = value(4)
  return `(() => { ${lines.join('; ')}; return ${root} })()`
}

/** All that can be seen of a value, with which of its objects are the same. An error's stack is the engine's own affair. */
function picture(root) {
  const numbers = new Map()
  function draw(value) {
    if (Object(value) !== value) return inspect(value)
    if (numbers.has(value)) return `#${numbers.get(value)}`
    numbers.set(value, numbers.size)
    const tag = Object.prototype.toString.call(value).slice(8, -1), kind = Object.getPrototypeOf(value).constructor.name
    if (tag === 'ArrayBuffer') return [kind, ...new Uint8Array(value)]
    if (ArrayBuffer.isView(value)) return [kind, value.byteOffset, value.byteLength, draw(value.buffer)]
    if (tag === 'Map' || tag === 'Set') return [kind, ...[...value].map(draw)]
    if (tag === 'Error') return [kind, value.name, value.message]
    if (tag !== 'Object' && tag !== 'Array') return [kind, inspect(tag === 'RegExp' ? String(value) : value.valueOf())]
    return [kind, tag === 'Array' && value.length, ...Object.keys(value).map(key => [key, draw(value[key])])]
  }
  return draw(root)
}

for (const [dialect, settings] of Object.entries({ 'as it is': {}, 'transpiled and minified': projectFile({ es6: true, enhance: true, minified: true }) })) {
  test(`random values come back as structuredClone gives them, and the caller's stay as they were: ${dialect}`, async t => {
    const { job, host } = await startJob(t, { ...ECHO, ...settings })
    const random = createRandom(1)
    for (const source of [...LEAVES.map(leaf => `(BYTES => (${leaf}))(new ArrayBuffer(16))`), ...Array.from({ length: 400 }, () => randomValue(random))]) {
      const value = host.evalScript(source), expected = picture(structuredClone(value))
      assert.deepEqual(picture(await job.echo(value)), expected, source)
      assert.deepEqual(picture(structuredClone(value)), expected, source)
    }
  })
}

test('an argument is copied when the call is made, and a result when it settles', async t => {
  const { job, host } = await startJob(t, withJob(`const list = []
    export async function add(item) { list.push(item); return list }`))
  const bytes = host.evalScript('new Uint8Array([1])'), calls = [job.add(bytes)]
  bytes[0] = 2
  calls.push(job.add(bytes))
  assert.deepEqual(plain((await Promise.all(calls)).map(list => list.map(item => item[0]))), [[1], [1, 2]])
})

test('an error keeps its name, message, stack, cause and own data, and anything may be thrown', async t => {
  const { job, host } = await startJob(t, withJob(`class Declined extends TypeError { name = 'Declined'; code = 402; retry() {} }
    export async function pay() { throw Object.assign(new Declined('no funds', { cause: new URIError('inner') }), { onClose() {} }) }
    export async function raise(value) { throw value }`))
  const error = await job.pay().catch(thrown => thrown)
  assert.deepEqual([error.name, error.message, error.code, error.cause.message, error.onClose], ['Declined', 'no funds', 402, 'inner', undefined])
  assert.ok(error instanceof host.globalThis.Error && error.cause instanceof host.globalThis.URIError)
  mentions(error.stack, 'job')
  for (const thrown of [undefined, null, 0, 'text']) assert.deepEqual(await job.raise(thrown).then(() => 'resolved', value => [value]), [thrown])
})

test('what structuredClone refuses is a DataCloneError that names its path, and the call does not run', async t => {
  const { job, host } = await startJob(t, withJob(`let calls = 0
    export async function count() { return ++calls }
    export async function leak() { return { rows: [{ onTap() {} }] } }`))
  for (const inner of ['() => {}', 'Symbol()', 'Object(Symbol())', 'new WeakSet()', 'new WeakRef({})', 'Promise.resolve()', '[].values()', '(function* () {})()']) {
    const value = host.evalScript(`({ deep: [${inner}] })`)
    assert.throws(() => structuredClone(value), { name: 'DataCloneError' })
    await assert.rejects(job.count(1, value), { name: 'DataCloneError', message: /arguments\.1\.deep\.0 / }, inner)
  }
  await assert.rejects(job.leak(), { name: 'DataCloneError', message: /result\.rows\.0\.onTap / })
  await assert.rejects(job.count(host.evalScript(`({ get trap() { throw new RangeError('getter') } })`)), { message: 'getter' })
  assert.equal(await job.count(), 1)
})

test('a long list and a large buffer cross, and a value that is too deep rejects', async t => {
  const { job, host } = await startJob(t, ECHO)
  const copy = await job.echo(host.evalScript('[Array.from({ length: 200000 }, (_, id) => ({ id })), new Uint8Array(8 << 20).fill(7)]'))
  assert.deepEqual([copy[0].at(-1).id, copy[1].length, copy[1].at(-1)], [199_999, 8 << 20, 7])
  await assert.rejects(job.echo(host.evalScript('{ let chain = {}; for (let n = 0; n < 100000; n++) chain = { chain }; chain }')), { name: 'RangeError' })
  assert.equal(await job.echo(1), 1)
})
