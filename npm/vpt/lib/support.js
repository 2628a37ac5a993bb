// The plugins lean on the internals of frameworks. These checks stop a build where those are not as expected.
'use strict'

const fs = require('node:fs')
const { createRequire } = require('node:module')
const path = require('node:path')
const { failure } = require('./failure.js')
const { tr } = require('./language.js')

const cure = () => tr('use a version that docs/frameworks.md lists, or take the plugin out and run `vpt place` on the build')

class Support {
  /**
   * @param {string} plugin
   * @param {string} framework Its name and the versions that the plugin knows.
   */
  constructor(plugin, framework) {
    this.plugin = plugin
    this.framework = framework
  }

  /**
   * @template T
   * @param {T} value
   * @param {string} what The name of a part of the framework, for whoever mends the plugin.
   * @returns {NonNullable<T>}
   */
  expect(value, what) {
    if (value) return value
    throw failure(
      tr('{plugin} was written for {framework}, and does not find {what} in this version', { ...this, what }),
      cure(),
    )
  }

  /**
   * Returns the directory of the package `name`.
   * @param {string} root
   * @param {string} name
   * @param {RegExp} known
   */
  expectVersion(root, name, known) {
    // Not every package exports its package.json.
    const candidates = (createRequire(path.join(root, 'package.json')).resolve.paths(name) ?? []).map(dir => path.join(dir, name, 'package.json'))
    const file = fs.realpathSync(this.expect(candidates.find(fs.existsSync), name))
    const { version } = JSON.parse(fs.readFileSync(file, 'utf8'))
    if (known.test(version)) return path.dirname(file)
    throw failure(
      tr('{plugin} was written for {framework}, and this project has {name} {version}', { ...this, name, version }),
      cure(),
    )
  }
}

module.exports = Support
