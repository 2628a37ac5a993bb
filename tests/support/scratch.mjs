// Temporary directories. KEEP=1 keeps them for a look.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { writeProject } from './skeleton.mjs'

// The real path, since bundlers record real paths and macOS's temporary directory is a link.
const root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'vpt-test-')))
process.on('exit', () => (process.env.KEEP ? console.error(`kept ${root}`) : fs.rmSync(root, { recursive: true, force: true })))

/** A path that does not exist yet, in a directory of its own. */
export const scratch = (name = 'out') => path.join(fs.mkdtempSync(path.join(root, 'case-')), name)

/** An input directory: `files` on top of a one-page skeleton. */
export function project(files) {
  const dir = scratch('dist')
  writeProject(dir, files)
  return dir
}
