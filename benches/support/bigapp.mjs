// Installs and builds bigapp when it is first imported. Their output goes to stderr, to keep stdout for the tables.
import { execSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { ROOT, read } from '../../tests/support/index.mjs'
import { closure } from './plan-model.mjs'

export const BIGAPP = path.join(ROOT, 'benches', 'bigapp')
export const DIST = path.join(BIGAPP, 'dist')

const run = command => execSync(command, { cwd: BIGAPP, stdio: ['ignore', 2, 2] })
const modified = file => fs.statSync(path.join(BIGAPP, file), { throwIfNoEntry: false })?.mtimeMs ?? 0

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) run('npm ci --ignore-scripts --no-audit --no-fund')
run('node build.mjs')

/** Vite's manifest. */
export const manifest = JSON.parse(read(DIST, '.vite/manifest.json'))

/** The chunk of a key of the manifest, and then all that it imports statically. */
export const chunksOf = key => closure(key, other => manifest[other].imports ?? []).map(other => manifest[other].file)
