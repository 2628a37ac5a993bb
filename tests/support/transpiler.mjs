// A model of the tools' transpiler: the same Babel, with the same options. `just tools` runs the real one.
import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'

// Babel takes a second to load, and most tests need none.
const require = createRequire(import.meta.url)
const LOOSE = ['class-properties', 'private-methods', 'private-property-in-object']

/** The tools add these files to the upload. */
export const isHelper = name => name.startsWith('@babel/runtime/')

export function transpile(code, { disableUseStrict = false } = {}) {
  const isSloppy = disableUseStrict || /^\s*\/\/\s?use strict disable;/i.test(code)
  const { code: es5 } = require('@babel/core').transformSync(code, {
    babelrc: false, configFile: false, compact: false,
    presets: [[require('@babel/preset-env'), { targets: { chrome: 53, ios: 8 }, modules: false }]],
    plugins: [
      [require('@babel/plugin-transform-runtime'), { version: '7.21.0' }],
      require('@babel/plugin-proposal-export-default-from'),
      [require('@babel/plugin-proposal-decorators'), { legacy: true }],
      ...LOOSE.map(name => [require(`@babel/plugin-proposal-${name}`), { loose: true }]),
      [require('@babel/plugin-transform-modules-commonjs'), { allowTopLevelThis: isSloppy, strictMode: !isSloppy, importInterop: name => (isHelper(name) ? 'node' : 'babel') }],
    ],
  })
  return es5
}

/** The settings of the project whose app is `dir`. */
function settingsOf(dir) {
  const file = [dir, path.dirname(dir)].map(root => path.join(root, 'project.config.json')).find(name => fs.existsSync(name))
  return (file && JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\ufeff/, '')).setting) ?? {}
}

/** Returns the test for whether the tools would transpile a script of `dir`. */
export function transpiledIn(dir) {
  const { es6, enhance, babelSetting } = settingsOf(dir)
  const covers = (pattern, file) => pattern === file || (pattern.endsWith('/*') && file.includes(pattern.slice(0, -1)))
  return file => Boolean(es6 || enhance) && !(babelSetting?.ignore ?? []).some(pattern => covers(pattern, file))
}

/** Returns the function that reads a script of `dir` as a phone gets it. */
export function scriptReader(dir) {
  const [isTranspiled, settings] = [transpiledIn(dir), settingsOf(dir)]
  return file => {
    if (isHelper(file) && !fs.existsSync(path.join(dir, file))) return fs.readFileSync(new URL(`../../node_modules/${file}`, import.meta.url), 'utf8')
    const code = fs.readFileSync(path.join(dir, file), 'utf8')
    return isTranspiled(file) ? transpile(code, settings) : code
  }
}
