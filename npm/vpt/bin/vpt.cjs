#!/usr/bin/env node
// Runs the binary that npm installed for this platform, and ends as it does.
'use strict'

const { spawn } = require('node:child_process')
const { constants } = require('node:os')
const { environment, findBinary } = require('../lib/binary.js')
const { cannotStart } = require('../lib/failure.js')

/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** @param {Error} error */
function fail(error) {
  console.error(error.message)
  process.exit(1)
}

/** @param {string} binary */
function run(binary) {
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit', env: environment() })
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal))

  child.on('error', error => fail(cannotStart(binary, error)))
  child.on('exit', (code, signal) => {
    // The shell's convention, for a signal that does not end Node.
    process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1)
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal)
  })
}

try {
  run(findBinary())
} catch (error) {
  fail(/** @type {Error} */ (error))
}
