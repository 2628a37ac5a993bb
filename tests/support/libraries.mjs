// Apps with a library for `async` to take out.
import { PAGE, appJson, homesOf, place, project, projectFile, unit } from './index.mjs'
import assert from 'node:assert/strict'

export const ASYNC = ['--async', 'lib/plot.js']
export const CHART = 'pages/chart/index'

export const LIBRARIES = {
  CommonJS: `console.log('LIBRARY runs')
    exports.count = 0
    exports.draw = function (n) { exports.count++; return 'drawn ' + n }
    exports.receiver = function () { 'use strict'; return this === undefined ? 'none' : typeof this.draw }
    exports.Chart = function (n) { this.n = n }
    exports.shapes = { circle: 'o' }`,
  ESM: `console.log('LIBRARY runs')
    export let count = 0
    export function draw(n) { count++; return 'drawn ' + n }
    export function receiver() { return this === undefined ? 'none' : typeof this.draw }
    export class Chart { constructor(n) { this.n = n } }
    export const shapes = { circle: 'o' }
    export default { draw: n => 'default ' + n }`,
}

/** Options that log each of `names` when it is called. */
export const logging = (who, ...names) => names.map(name => `${name}() { console.log('${who} ${name}') }`).join()

export const chart = (js, wxml = '<view>chart {{text}}</view>', json) => ({ ...unit(CHART, js, json), [`${CHART}.wxml`]: wxml })

export const sources = (files, app) => ({
  ...appJson({ pages: [PAGE, CHART], ...app }), ...projectFile({ es6: false }), 'app.js': 'App({})', 'lib/plot.js': LIBRARIES.CommonJS, ...chart('Page({})'), ...files,
})

/** The app placed without the setting, and with it. The library must then be stored once, in a generated package. */
export function placeBoth(files, flags = ASYNC) {
  const dir = project(files), after = place(dir, ...flags)
  assert.match(homesOf(after, 'LIBRARY').join(), /^sub\/[^,]+$/)
  return { before: place(dir), after, dir }
}
