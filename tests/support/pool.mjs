// A pool of worker processes. This file is also each worker's main module.
import { fork } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

/** One line about a thrown value, which may come from another realm or resist printing. */
export function describe(error) {
  try {
    const text = error?.message === undefined ? String(error?.errMsg ?? error) : `${error.constructor?.name}: ${error.message}`
    return text.replace(/\s+/g, ' ').slice(0, 200)
  } catch {
    return 'an unprintable value'
  }
}

/**
 * Calls the `work(job, scratchDir)` export of module `url` for each job, in child processes, so that
 * a hang or an engine abort costs one job. Such a job's result is { died: reason }.
 * Scratch directories are deleted, unless `keep` names a directory to hold them (one per job.name).
 */
export async function runJobs(url, jobs, { node = process.execPath, workers = Math.min(4, os.availableParallelism()), keep, timeout = 30_000 } = {}) {
  const scratch = keep ? path.resolve(keep) : fs.mkdtempSync(path.join(os.tmpdir(), 'vpt-kit-'))
  const results = []
  let next = 0

  async function lane() {
    let child
    while (next < jobs.length) {
      const index = next++
      const dir = path.join(scratch, jobs[index].name.replace(/[^\w.-]/g, '_'))
      fs.rmSync(dir, { recursive: true, force: true })
      child ??= fork(fileURLToPath(import.meta.url), { execPath: node, execArgv: ['--experimental-vm-modules', '--no-warnings'] })
      results[index] = await new Promise(resolve => {
        let hung = false
        const watchdog = setTimeout(() => (hung = child.kill('SIGKILL')), timeout)
        const finish = result => {
          clearTimeout(watchdog)
          child.off('message', finish).off('exit', onExit)
          resolve(result)
        }
        const onExit = (code, signal) => {
          finish({ died: hung ? 'timed out' : `worker died (${signal ?? code})` })
          child = undefined
        }
        child.on('message', finish).on('exit', onExit).send({ url, job: jobs[index], dir })
      })
      if (!keep) fs.rmSync(dir, { recursive: true, force: true })
    }
    child?.disconnect()
  }

  await Promise.all(Array.from({ length: Number(workers) }, lane))
  if (!keep) fs.rmSync(scratch, { recursive: true })
  return results
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  process.on('unhandledRejection', () => {}) // cases leave rejections unhandled on purpose
  process.on('disconnect', () => process.exit())
  process.on('message', ({ url, job, dir }) => {
    import(url)
      .then(module => module.work(job, dir))
      .catch(error => ({ died: `harness error: ${describe(error)}` }))
      .then(result => process.send(result))
  })
}
