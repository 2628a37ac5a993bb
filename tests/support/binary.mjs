import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))

const debugBuild = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug', process.platform === 'win32' ? 'vpt.exe' : 'vpt')

/** The binary under test. */
export const BINARY = process.env.VPT ? path.resolve(process.env.VPT) : debugBuild

// Tests keep their shrunk files out of the user's own cache.
process.env.VPT_CACHE_DIR = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'test-cache')

// They read its messages in English, whatever the system speaks.
process.env.VPT_LANG = 'en'
