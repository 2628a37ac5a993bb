// What hotcode saves on real libraries. That benchmark is a program of its own, with its own flags.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'

export default function () {
  const script = fileURLToPath(new URL('../hotcode.mjs', import.meta.url))
  const { status, stdout } = spawnSync(process.execPath, [script], { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
  // It fails on a wrong result, and its tables still show which.
  if (status !== 0) process.exitCode = 1
  return [stdout.trim()]
}
