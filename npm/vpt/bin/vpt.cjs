#!/usr/bin/env node
// Runs the binary that npm installed for this platform, and ends as it does.
'use strict'

const { spawn } = require('node:child_process')
const { constants } = require('node:os')
const platforms = require('../platforms.json')

/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP']

/**
 * @param {string} problem
 * @param {string} cure
 * @returns {never}
 */
function fail(problem, cure) {
  console.error(`error: ${problem}\n  = help: ${cure}`)
  process.exit(1)
}

function findBinary() {
  const platform = `${process.platform}-${process.arch}`
  if (!platforms.includes(platform)) {
    fail(
      `vpt has no binary for ${platform}`,
      `there are binaries for ${platforms.join(', ')}; elsewhere, build it with cargo install`,
    )
  }
  try {
    return require.resolve(`@vpt/${platform}/bin/vpt${process.platform === 'win32' ? '.exe' : ''}`)
  } catch {
    fail(
      `the package @vpt/${platform}, which holds vpt's binary, is not installed`,
      'install again on this machine, without --omit=optional; node_modules cannot be copied between platforms',
    )
  }
}

const binary = findBinary()
const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' })
for (const signal of FORWARDED) process.on(signal, () => child.kill(signal))

child.on('error', error => fail(`cannot run ${binary}: ${error.message}`, 'install vpt again'))
child.on('exit', (code, signal) => {
  // The shell's convention, for a signal that does not end Node.
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1)
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal)
})
