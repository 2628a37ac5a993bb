// What cannot work with 'use worker' and 'use shared' is refused by name, with its file and line.
import { test } from 'node:test'
import assert from 'node:assert/strict'
import { PAGE, appJson, mentions, project, projectFile, refusesProject, scratch, succeeds, unit } from '../support/index.mjs'
import { withJob } from '../support/threads.mjs'

const warnings = files => succeeds(['place', project(files), '--out', scratch()]).stderr

test('an export that the other thread cannot have', () => {
  for (const [line, reason] of [
    ['export function now() {}', 'not async'], ['export const now = () => 1', 'not async'], ['export default function () {}', 'not async'],
    ['export async function* rows() {}', 'generator'], ['export let count = 0', 'can change'], ['export var run = async () => {}', 'can change'],
    ['export async function run() { run = null }', 'can change'], ['export const options = {}', 'neither'], ['export const SIZE = 2 * 3', 'neither'],
    ['export const pattern = /a/', 'neither'], ['export class Index {}', 'neither'], ['export const { a } = { a: 1 }', 'neither'], ['export default []', 'neither'],
    [`export * from './other.js'`, "another module's"], [`import { other } from './other.js'; export { other }`, "another module's"],
  ]) {
    refusesProject(withJob(line, { 'other.js': 'export async function other() {}' }), 'job.js:2', reason)
  }
  refusesProject({ 'app.js': `import './state.js'; App({})`, 'state.js': `'use shared'\n\nexport const state = []` }, 'state.js:3', "'use shared'")
  const typed = { ...projectFile({ useCompilerPlugins: ['typescript'] }), 'app.ts': `import './job'; App({})` }
  refusesProject({ ...typed, 'job.ts': `'use worker'\ninterface A {\n}\n\nexport enum Kind { One }` }, 'job.ts:5', '`Kind`')
})

test('both directives, and one in an entry or in CommonJS', () => {
  refusesProject(withJob(`'use shared'`), 'job.js:2', 'both')
  refusesProject({ 'app.js': `'use worker'\nApp({})` }, 'app.js:1', 'WeChat runs itself')
  refusesProject({ 'app.js': 'App({})', ...unit(PAGE, `\n'use shared'\nPage({})`) }, `${PAGE}.js:2`, 'WeChat runs itself')
  refusesProject({ 'app.js': `require('./job.js'); App({})`, 'job.js': `'use worker'\nexports.run = async () => {}` }, 'job.js:1', 'CommonJS')
})

test("a worker of the app's own", () => {
  const own = { ...appJson({ workers: 'own' }), 'own/index.js': 'worker.onMessage(() => {})' }
  refusesProject(withJob('', { ...own, ...unit(PAGE, `Page({\n onLoad() { wx.createWorker('own/index.js') } })`) }), `${PAGE}.js:2`, '`createWorker`', 'app.json:1')
  refusesProject({ ...own, 'app.js': 'App({})', 'own/index.js': `\nimport '../ids.js'`, 'ids.js': `'use shared'\nexport async function id() {}` }, 'own/index.js:2', 'ids.js')
})

test('an independent subpackage', () => {
  const solo = { ...appJson({ subPackages: [{ root: 'solo', pages: ['index'], independent: true }] }), ...unit('solo/index', `\nimport '../job.js'; Page({})`) }
  refusesProject(withJob('', solo), 'solo/index.js:2', 'the independent subpackage solo')
})

test('a computed path that could give the worker a second instance of a shared module', () => {
  const body = `export async function get(name) { return import('./stores/' + name + '.js') }`
  refusesProject(withJob(body, { 'stores/cart.js': `'use shared'\nexport async function cart() {}` }), 'job.js:2', 'stores/cart.js')
})

test('a worker over the limit of a package', () => {
  const body = `import { table } from './table.js'; export async function get() { return table }`
  refusesProject(withJob(body, { 'table.js': `export const table = '${'x'.repeat(2_200_000)}'` }), 'job.js:1', 'worker', 'table.js')
})

test("a directive that is not at the top, and the app's globals in the worker, get a warning", () => {
  mentions(warnings({ 'app.js': `import './job.js'; App({})`, 'job.js': `export async function run() {}\n'use worker'` }), 'job.js:2', 'does nothing here')
  const helper = { 'helper.js': `\n\nexport const user = () => getApp().user` }
  mentions(warnings(withJob(`import './helper.js'`, helper)), 'helper.js:3', 'no `getApp`')
  assert.equal(warnings(withJob(`const Page = 1; export async function get() { return typeof wx === 'object' ? wx.env : Page }`)), '')
})
