// Installs npm packages for the tests.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, ROOT } from './binary.mjs'

/** Installs the packages of `dir`, once for each version of its lock file. */
export function install(dir, command = 'ci') {
  const stamp = path.join(dir, 'node_modules', '.installed')
  const wanted = createHash('sha256').update(fs.readFileSync(path.join(dir, 'package-lock.json'))).digest('hex')
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return
  // Through a shell, since npm is a script on Windows.
  const run = spawnSync(`npm ${command} --include=dev --ignore-scripts --no-audit --no-fund`, { cwd: dir, shell: true, encoding: 'utf8' })
  assert.equal(run.status, 0, run.stderr)
  fs.writeFileSync(stamp, wanted)
}

/** Gives the project at `dir` vpt's two packages, as npm would lay them out. */
export function installVpt(dir) {
  fs.cpSync(path.join(ROOT, 'npm/vpt'), path.join(dir, 'node_modules/vpt'), { recursive: true })
  const bin = path.join(dir, `node_modules/@vpt/${process.platform}-${process.arch}/bin`)
  fs.mkdirSync(bin, { recursive: true })
  fs.copyFileSync(BINARY, path.join(bin, `vpt${path.extname(BINARY)}`), fs.constants.COPYFILE_FICLONE)
}

/** Lends the project at `dir` some of the packages that are installed in `home`. */
export function linkPackages(dir, names, home = ROOT) {
  for (const name of names) fs.symlinkSync(path.join(home, 'node_modules', name), path.join(dir, 'node_modules', name), 'junction')
}
