// The directory in which a build waits to be placed, and paths as the binary writes them.
'use strict'

const fs = require('node:fs')
const path = require('node:path')

/** @type {Set<string>} */
const stagingDirs = new Set()

/**
 * It lies beside `out`, so that the relative paths in source maps hold.
 * @param {string} out
 * @param {boolean} isWatching
 */
function stagingFor(out, isWatching) {
  return path.join(path.dirname(out), `.${path.basename(out)}.vpt${isWatching ? '-watch' : ''}`)
}

/**
 * Makes an empty directory for the bundler to write to, since WeChat cannot load what is not yet placed.
 * It goes when Node ends.
 * @param {string} out
 * @param {boolean} isWatching
 */
function makeStaging(out, isWatching) {
  const dir = stagingFor(out, isWatching)
  remove(dir)
  fs.mkdirSync(dir, { recursive: true })
  // Other plugins count on it once the bundler has written, which is before vpt does.
  fs.mkdirSync(out, { recursive: true })
  fs.writeFileSync(path.join(dir, '.gitignore'), '*\n')
  if (!stagingDirs.size) process.once('exit', () => stagingDirs.forEach(remove))
  stagingDirs.add(dir)
  return dir
}

/** @param {string} file */
function remove(file) {
  fs.rmSync(file, { recursive: true, force: true, maxRetries: 5 })
}

/**
 * On Windows, the directory that DevTools has open cannot be removed, though what is in it can.
 * @param {string} dir
 */
function empty(dir) {
  if (fs.existsSync(dir)) fs.readdirSync(dir).forEach(name => remove(path.join(dir, name)))
}

/**
 * The path of `file` from `dir`.
 * @param {string} dir
 * @param {string} file
 */
const nameIn = (dir, file) => path.relative(dir, file).replaceAll(path.sep, '/')

module.exports = { empty, makeStaging, nameIn, remove, stagingFor }
