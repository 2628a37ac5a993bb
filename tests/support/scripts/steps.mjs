// What `npm test` and `npm run example` share. No shell is involved, so they work on every system.
import { spawnSync } from 'node:child_process'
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
