// The CI job and the stored plan of docs/release.md, taken from that page, and the version that the docs name.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { test } from 'node:test'
import { growing } from '../support/growing.mjs'
import { ROOT, heavyApp, mentions, projectFile, read, scratch, succeeds, write } from '../support/index.mjs'
import { installVpt, linkPackages } from '../support/install.mjs'

const blocksOf = (page, language) => [...read(ROOT, page).replaceAll('\r', '').matchAll(/^```(\w+)\n([^]*?)^```/gm)].filter(([, name]) => name === language).map(([, , text]) => text)

test('both languages have the same commands and files', () => {
  for (const language of ['sh', 'json', 'jsonc']) assert.deepEqual(blocksOf('docs/release.zh-CN.md', language), blocksOf('docs/release.md', language))
})

test('the CI job passes a small change, and stops a new move and growth', { skip: process.platform === 'win32' && 'needs sh' }, () => {
  const job = blocksOf('docs/release.md', 'sh').at(-1).replaceAll('npx vpt', 'node node_modules/vpt/bin/vpt.cjs')
  const dir = growing(500_000, { ...projectFile({}), 'vpt.config.json': blocksOf('docs/release.md', 'jsonc')[0], '.gitignore': 'dist\nnode_modules\n' })
  installVpt(dir)
  linkPackages(dir, ['@babel', 'glass-easel', 'glass-easel-miniprogram-adapter', 'glass-easel-template-compiler'])
  function shell(script) {
    const TMP = scratch('ci')
    fs.mkdirSync(TMP)
    return { TMP, ...spawnSync('sh', ['-ec', script], { cwd: dir, encoding: 'utf8', env: { ...process.env, TMP, BASE: 'HEAD' } }) }
  }
  succeeds(['place', '.'], { cwd: dir })
  assert.equal(shell('git init -q; git add .; git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm base').status, 0)

  write(dir, heavyApp(510_000))
  const small = shell(job)
  assert.equal(small.status, 0, small.stderr)
  mentions(read(small.TMP, 'size.md'), '| `app.js` |', '+10,000')
  mentions(small.stdout, '11 the same')

  write(dir, heavyApp(700_000))
  mentions(shell(job).stderr, 'would become a subpackage')
  succeeds(['place', '.'], { cwd: dir })
  const grown = shell(job)
  assert.equal(grown.status, 1)
  mentions(grown.stderr, '--max-growth allows 50,000')
})

test('the changelog and the READMEs name the version of the binary', () => {
  const version = succeeds(['--version']).stdout.trim().split(' ')[1]
  assert.equal(read(ROOT, 'CHANGELOG.md').match(/^## (\S+)/m)[1], version)
  for (const page of ['README.md', 'README.zh-CN.md']) mentions(read(ROOT, page), `vpt-${version}.tgz`)
})
