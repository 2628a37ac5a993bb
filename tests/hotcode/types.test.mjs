// The TypeScript types of `vpt:runtime`.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, scratch, write } from '../support/index.mjs'

test('ready and onMiss check as they are used, and not otherwise', () => {
  const dir = scratch('app')
  write(dir, {
    'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, noEmit: true, types: [] }, files: ['app.ts', path.join(ROOT, 'npm/vpt/runtime.d.ts')] }),
    'app.ts': `import { onMiss, ready } from 'vpt:runtime'
      const arrived: Promise<void> = ready()
      const stop: () => void = onMiss(error => { const fields: [number, string, string] = [error.id, error.record, error.message] })
      // @ts-expect-error
      onMiss(error => error.absent)`,
  })
  const { status, stdout } = spawnSync(process.execPath, [path.join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', dir], { encoding: 'utf8', timeout: 60_000 })
  assert.deepEqual([status, stdout], [0, ''])
})
