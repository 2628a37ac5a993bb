// Installs and builds what the benchmark needs. Their output goes to stderr, to keep stdout for the tables.
import { execSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { ROOT } from '../../tests/support/binary.mjs'

const WORKLOADS = path.join(ROOT, 'benches', 'workloads')
const run = (command, cwd) => execSync(command, { cwd, stdio: ['ignore', 2, 2] })
const modified = file => fs.statSync(path.join(WORKLOADS, file), { throwIfNoEntry: false })?.mtimeMs ?? 0

/** Returns the functions that bundle workloads, which cannot be imported before their bundler is installed. */
export async function prepare() {
  if (!process.env.VPT) run('cargo build --locked', ROOT)
  if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) run('npm ci --ignore-scripts --no-audit --no-fund', WORKLOADS)
  return {
    ...await import('../workloads/bundle.js'),
    ...await import('../workloads/edited.js'),
    ...await import('../workloads/custom-tfjs.js'),
  }
}
