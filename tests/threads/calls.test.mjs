// Calls between the threads: their order, their callbacks, and what a failed start or a kill does to them.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createRandom } from '../support/graphs/random.mjs'
import { place, plain, project, projectFile } from '../support/index.mjs'
import { startJob, withJob } from '../support/threads.mjs'
import { launchWithWorker, settled } from '../support/worker.mjs'

/** Each call writes its ticket into a ledger on the app's thread, which so shows what has run, how often, and in what order. */
const bank = ([worker, shared], top) => ({
  'app.js': `import * as till from './till.js'; import * as safe from './safe.js'; import { ledger } from './ledger.js'; App({ till, safe, ledger })`,
  'ledger.js': 'export const ledger = []',
  'clerk.js': `${shared}\nimport { ledger } from './ledger.js'\n${top}\nexport async function note(ticket) { return ledger.push(ticket) > 0 }`,
  'sum.js': 'export const sum = { total: 0 }',
  'till.js': `${worker}\nimport { note } from './clerk.js'; import { sum } from './sum.js'\n${top}
    export async function add(ticket, n) { const total = (sum.total += n); await note(ticket); return total }
    export async function refuse(ticket, n) { const total = sum.total; await note(ticket); throw new RangeError(total + ' of ' + n) }`,
  'safe.js': `${worker}\nimport { note } from './clerk.js'; import { sum } from './sum.js'
    export async function scale(ticket, n, ask) { const total = (sum.total = sum.total * n % 1009); await note(ticket); return [total, await ask(new Set([total]))] }`,
})

const outcomeOf = call => settled(call).then(value => ({ value: plain(value) }), ({ name, message }) => ({ name, message }))

/** Makes a few calls at once. `ticket` counts through the run. */
function burst(random, ticket) {
  return Array.from({ length: 1 + random.below(5) }, (_, index) => {
    const [kind, n] = [random.pick(['add', 'add', 'refuse', 'scale']), random.below(50)]
    const call = ({ till, safe }) => outcomeOf(kind === 'scale' ? safe.scale(ticket + index, n, async totals => [...totals][0] + 1) : till[kind](ticket + index, n))
    return { ticket: ticket + index, call }
  })
}

const VARIANTS = {
  plain: ['', {}],
  'with top-level await': ['await new Promise(resolve => setTimeout(resolve, 2))', {}],
  transpiled: ['', projectFile({ es6: true, enhance: true })],
}
for (const [variant, [top, settings]] of Object.entries(VARIANTS)) {
  const build = (directives, first) => place(project({ ...bank(directives, first), ...settings }))

  test(`random calls and kills give what the app with no directives gives: ${variant}`, async t => {
    const [threaded, single] = [build([`'use worker'`, `'use shared'`], top), build(['', ''], '')]
    let lost = 0
    for (let seed = 1; seed <= (variant === 'transpiled' ? 3 : 25); seed++) {
      const random = createRandom(seed), phone = launchWithWorker(t, threaded)
      let oracle = launchWithWorker(t, single), wasKilled = false, issued = 0
      phone.faults.killsAt = () => seed % 5 !== 0 && random.chance(0.02) && (wasKilled = true)
      for (let round = 0; round < 12; round++) {
        const calls = burst(random, issued), before = phone.api.ledger.length
        issued += calls.length
        const [got, expected] = await Promise.all([phone, oracle].map(({ api }) => Promise.all(calls.map(({ call }) => call(api)))))
        const noted = plain(phone.api.ledger.slice(before)), tickets = calls.map(({ ticket }) => ticket)
        assert.deepEqual(noted, wasKilled ? tickets.slice(0, noted.length) : tickets, `seed ${seed}`)
        got.forEach((outcome, index) => (wasKilled && outcome.name === 'WorkerLostError' ? lost++ : assert.deepEqual(outcome, expected[index], `seed ${seed}`)))
        // A new worker has fresh state, as a new app has.
        if (wasKilled) [oracle, wasKilled] = [launchWithWorker(t, single), false]
      }
    }
    assert.ok(lost > 0)
  })
}

test('every way in which a start can fail rejects the waiting calls, runs none of them, and is tried again', async t => {
  const phone = launchWithWorker(t, place(project(withJob('let calls = 0; export async function count() { return ++calls }'))), {
    // The wait for a silent worker is cut short.
    prelude: '{ const wait = setTimeout; setTimeout = (run, ms, ...rest) => wait(run, ms > 1000 ? 200 : ms, ...rest) }',
  })
  const { job } = phone.api
  for (const [fault, value, cause] of [['download', true, /fail/], ['create', true, /undefined/], ['entry', 'throws', /memory/], ['entry', 'silent', /timeout/]]) {
    phone.faults[fault] = value
    for (const error of await settled(Promise.all([job.count(), job.count()].map(call => call.catch(thrown => thrown))))) {
      assert.equal(error.name, 'WorkerStartError')
      assert.match(error.cause.errMsg ?? error.cause.message ?? error.cause, cause)
    }
    delete phone.faults[fault]
  }
  assert.equal(await settled(job.count()), 1)
})

test('a worker that is killed while idle starts afresh, and what the app answers to the old one goes nowhere', async t => {
  const { job, kill, stats } = await startJob(t, withJob(`let calls = 0
    export async function count() { return ++calls }
    export async function ask(question) { return question() }`))
  const answers = []
  const asked = () => new Promise(resolve => answers.push([job.ask(() => new Promise(answer => resolve(answer)))]))
  const answerOld = await asked(), lost = assert.rejects(answers[0][0], { name: 'WorkerLostError' })
  kill()
  await lost
  const answerNew = await asked()
  answerOld('old')
  await job.count()
  answerNew('new')
  assert.equal(await answers[1][0], 'new')
  kill()
  assert.deepEqual([await job.count(), stats.workers], [1, 3])
})

test('a callback may throw, be given callbacks, and call the worker again', async t => {
  const { job } = await startJob(t, withJob(`export async function twice(n) { return n * 2 }
    export async function attempt(run) { try { return await run(async n => n + 1) } catch (error) { return error.message } }`))
  assert.equal(await job.attempt(async next => job.twice(await next(20))), 42)
  assert.equal(await job.attempt(() => { throw new Error('declined') }), 'declined')
})

test('a module runs at its first call, once, and one that throws rejects every call with that error', async t => {
  for (const wait of ['', 'await 0;']) {
    const { job, api } = await startJob(t, withJob(`import { runs } from './runs.js'; export async function ran() { return runs }`, {
      'app.js': `import * as job from './job.js'; import { broken } from './broken.js'; App({ job, broken })`,
      'runs.js': 'export const runs = []',
      'broken.js': `'use worker'\nimport { runs } from './runs.js'; runs.push('broken'); ${wait} throw new SyntaxError('bad table'); export async function broken() {}`,
    }))
    assert.deepEqual(plain(await job.ran()), [])
    for (let call = 0; call < 3; call++) await assert.rejects(settled(api.broken()), { name: 'SyntaxError', message: 'bad table' })
    assert.deepEqual(plain(await job.ran()), ['broken'])
  }
})

test('a top level may await the other thread, which may call back into another module meanwhile', async t => {
  const { job } = await startJob(t, withJob(`import { setting } from './settings.js'
    const size = await setting(); export async function get() { return size }`, {
    'settings.js': `'use shared'\nimport { parse } from './parser.js'; const value = await parse('4'); export async function setting() { return value }`,
    'parser.js': `'use worker'\nexport async function parse(text) { return typeof wx + Number(text) }`,
  }))
  assert.equal(await job.get(), 'undefined4')
})

test('at home nothing is copied, and two modules of the worker call each other there', async t => {
  const { job, api } = await startJob(t, withJob(`import { same } from './other.js'; import { keep } from './store.js'
    export async function isSame() { const value = { run() {} }; return await same(value) === value }
    export async function stored() { const value = {}; return await keep(value) === value }`, {
    'app.js': `import * as job from './job.js'; import { keep } from './store.js'; App({ job, keep })`,
    'other.js': `'use worker'\nexport const same = async value => value`,
    'store.js': `'use shared'\nexport default async function keep(value) { return value }\nexport { keep }`,
  }))
  const value = new WeakMap()
  assert.deepEqual([await job.isSame(), await job.stored(), (await api.keep(value)) === value], [true, false, true])
})
