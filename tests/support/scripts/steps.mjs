// What `npm test` and `npm run example` share. No shell is involved, so they work on every system.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { ROOT } from '../binary.mjs'

/** Runs a program in the project's root, and exits if it fails. */
export function run(program, ...args) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit' })
  if (error) console.error(`cannot run ${program}: ${error.message}`)
  if (status !== 0) process.exit(status ?? 1)
}

/** Builds the debug binary, unless $VPT names another. */
export function build() {
  // With the tests, whose dependencies would otherwise have `cargo test` build much of swc again.
  if (!process.env.VPT) run('cargo', 'build', '--locked', '--all-targets')
}

/** Installs the npm packages, once for each version of the lock file. */
export function install() {
  const stamp = path.join(ROOT, 'node_modules', '.installed')
  const wanted = createHash('sha256').update(fs.readFileSync(path.join(ROOT, 'package-lock.json'))).digest('hex')
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return
  // On Windows `npm` is a batch file, which needs a shell; its script does not.
  const npm = process.env.npm_execpath ? [process.execPath, process.env.npm_execpath] : ['npm']
  run(...npm, 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund')
  fs.writeFileSync(stamp, wanted)
}
