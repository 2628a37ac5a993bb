// --watch with hot reload: the time to write out a save, the files that it rewrites, and memory over many saves.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { written } from '../../tests/support/devtools.mjs'
import { sample } from '../../tests/support/frameworks.mjs'
import { exists, read, scratch, write } from '../../tests/support/index.mjs'
import { watch } from '../../tests/support/watch.mjs'
import { DIST } from '../support/bigapp.mjs'
import { atMost, megabytes, ms, number, table } from '../support/markdown.mjs'
import { manyPages } from '../support/shapes.mjs'
import { median } from '../support/statistics.mjs'

const SAVES = 30
const MANY_SAVES = 1000
const MEMORY_AFTER = [10, 100, 500, MANY_SAVES]
const MOST_MS = 50
const MOST_OF_FRAMEWORK = 0.1
const UNI_PAGES = 100

const residentBytes = pid => 1024 * execFileSync('ps', ['-o', 'rss=', '-p', String(pid)], { encoding: 'utf8' })

/** From Linux's count of its ticks, which are 10 ms each. */
const cpuMs = pid => 10 * read('/proc', `${pid}/stat`).split(' ').slice(13, 15).reduce((sum, ticks) => sum + Number(ticks), 0)

/** Saves `file` of `dir` many times under a new watcher. */
async function measure(dir, file, saves) {
  const { until, runs, pid, printed, stop } = watch([dir, '--out', scratch(), '--watch'])
  const code = read(dir, file), rebuilds = [], memory = []
  try {
    await until(() => assert.ok(runs().length))
    const idle = cpuMs(pid)
    for (let n = 1; n <= saves; n++) {
      // New text each time, so that a cache which never forgets would show.
      const started = performance.now()
      write(dir, { [file]: `${code}\nconsole.log(${n})` })
      // Its line comes just after its last byte.
      while (runs().length <= n) await sleep(2)
      rebuilds.push({ ...runs()[n], whole: performance.now() - started })
      if (MEMORY_AFTER.includes(n)) memory.push(residentBytes(pid))
    }
    assert.ok(rebuilds.every(run => run.changed) && !printed.stdout.includes('restart'), printed.stdout.slice(-500))
    const [time, whole, changed] = ['ms', 'whole', 'changed'].map(key => median(rebuilds.map(run => run[key])))
    return { time, whole, changed, cpu: (cpuMs(pid) - idle) / saves, memory }
  } finally {
    await stop()
  }
}

/** The time from a save of a page to its new script, in the dev mode of uni-app. Returns a copy of the output too. */
async function measureUni(env) {
  const project = sample('uni'), out = path.join(project.dir, 'dist/dev/mp-weixin')
  const routes = Array.from({ length: UNI_PAGES }, (_, i) => `pages/p${i}/index`), config = JSON.parse(read(project.dir, 'src/pages.json'))
  const page = mark => `<template><view>{{ text }}</view></template><script setup>const text = '${mark}' + Date.now()</script>`
  config.pages.push(...routes.map(route => ({ path: route })))
  write(project.dir, { 'src/pages.json': JSON.stringify(config), ...Object.fromEntries(routes.map(route => [`src/${route}.vue`, page('FIRST')])) })
  // Without the plugin, uni-app has no import().
  write(project.dir, { 'src/work.js': 'export const work = () => 1' })
  const watcher = project.watch(['../node_modules/@dcloudio/vite-plugin-uni/bin/uni.js', '-p', 'mp-weixin'], env), times = []
  try {
    await written(watcher, out, 'FIRST')
    for (let n = 0; n < 10; n++) {
      await sleep(1000)
      const started = performance.now(), script = `${routes[0]}.js`
      write(project.dir, { [`src/${routes[0]}.vue`]: page(`SAVE_${n}`) })
      while (!exists(out, script) || !read(out, script).includes(`SAVE_${n}`)) await sleep(2)
      times.push(performance.now() - started)
    }
    await sleep(1000)
    const copy = scratch('dist')
    fs.cpSync(out, copy, { recursive: true })
    return { time: median(times), copy }
  } finally {
    await watcher.stop()
  }
}

export default async function () {
  const bigapp = scratch('dist'), pages = manyPages(500)
  fs.cpSync(DIST, bigapp, { recursive: true })
  const rows = {
    'bigapp, a page': await measure(bigapp, 'pages/home/index.js', MANY_SAVES),
    '500 pages, a page': await measure(pages, 'pages/s0/p3/index.js', SAVES),
    '500 pages, a module that 13 of them import': await measure(pages, 'utils/u3.js', SAVES),
  }
  const [stock, withPlugin] = [await measureUni({ STOCK: '1' }), await measureUni({})]
  const own = await measure(stock.copy, 'pages/p0/index.js', SAVES), share = ratio => number(ratio, 3)
  return [
    table(Object.entries(rows).map(([name, { time, whole, cpu, changed }]) => ({
      'A save in': name,
      'From the save': ms(whole),
      'After the quiet': ms(time, 1),
      'Target': atMost(time, MOST_MS, ms),
      'CPU': ms(cpu),
      'Files written, with vpt.lock and source maps': changed,
    }))),
    table(rows['bigapp, a page'].memory.map((bytes, i) => ({ 'After save': number(MEMORY_AFTER[i]), 'Resident memory': megabytes(bytes, 1) }))),
    table([{
      [`uni-app's own dev mode, ${UNI_PAGES} pages`]: ms(stock.time),
      'With vpt/uni': ms(withPlugin.time),
      "vpt's CPU, on its output": ms(own.cpu),
      'Ratio': share(own.cpu / stock.time),
      'Target': atMost(own.cpu / stock.time, MOST_OF_FRAMEWORK, share),
    }]),
  ]
}
