// The figures of one workload.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { place } from '../../tests/support/cli.mjs'
import { checkTraining, hotcode, launched, tryUnseen } from './app.mjs'

export const bundleBytes = dir => fs.statSync(path.join(dir, 'app.js')).size

const packageBytes = placed => launched(placed, ({ packageOf }) => {
  const bytes = { main: 0, total: 0 }
  for (const file of fs.readdirSync(placed, { recursive: true })) {
    const stat = fs.statSync(path.join(placed, file))
    // Neither maps nor vpt's lock files are uploaded.
    if (!stat.isFile() || /\.(map|lock)$/.test(file)) continue
    bytes.total += stat.size
    if (!packageOf(file.replaceAll(path.sep, '/'))) bytes.main += stat.size
  }
  return bytes
})

export async function measureRemove(dir, profile, expected, loud) {
  const removed = hotcode('remove', dir, '--profile', profile)
  await launched(place(removed), ({ app }) => checkTraining(app, expected, 'removed'))
  // The code that starts an unseen scenario is cold too. Were it removed, all would trap there and none would test a library.
  const libraries = hotcode('remove', dir, '--profile', profile, '--include', '**/node_modules/**')
  return { bytes: bundleBytes(removed), unseen: await tryUnseen(place(libraries), expected, loud) }
}

export async function measureSplit(dir, profile, expected) {
  const placed = place(hotcode('split', dir, '--profile', profile))
  // Trained paths must not need the cold code.
  await launched(placed, ({ app }) => checkTraining(app, expected, 'split'), { failDownload: true })
  const [before, after] = [await packageBytes(place(dir)), await packageBytes(placed)]
  return { before, after, saved: before.main - after.main, unseen: await tryUnseen(placed, expected) }
}

/** In processes of their own, since --jitless holds for a whole process. */
export function measureProbes(original, slotted) {
  const script = fileURLToPath(new URL('cpu-ratio.mjs', import.meta.url))
  const ratio = (...flags) => Number(execFileSync(process.execPath, [...flags, script, original, slotted], { encoding: 'utf8', stdio: 'pipe' }))
  return { jit: ratio(), jitless: ratio('--jitless') }
}
