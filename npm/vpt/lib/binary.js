// Finds the binary that npm installed for this platform.
'use strict'

const platforms = require('../platforms.json')
const { failure } = require('./failure.js')
const { tr } = require('./language.js')

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`
  if (!platforms.includes(platform)) {
    throw failure(
      tr('vpt has no binary for {platform}', { platform }),
      tr('there are binaries for {platforms}; elsewhere, build it with cargo install', { platforms: platforms.join(', ') }),
    )
  }
  try {
    return require.resolve(`@vpt/${platform}/bin/vpt${process.platform === 'win32' ? '.exe' : ''}`)
  } catch {
    throw failure(
      tr("the package @vpt/{platform}, which holds vpt's binary, is not installed", { platform }),
      tr('install again on this machine, without --omit=optional; node_modules cannot be copied between platforms'),
    )
  }
}

/**
 * The environment for the binary. It says how to run the runner of `verify`, and Less if that is installed.
 * @returns {NodeJS.ProcessEnv}
 */
function environment() {
  const withNode = { ...process.env, VPT_NODE: process.execPath, VPT_RUNNER: require.resolve('./verify/main.js') }
  try {
    require.resolve('less')
    return { ...withNode, VPT_LESS: require.resolve('./less.js') }
  } catch {
    return withNode
  }
}

module.exports = { environment, findBinary }
