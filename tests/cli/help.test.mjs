// The examples in --help, and shell completions.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { test } from 'node:test'
import { mentions, succeeds, vpt } from '../support/index.mjs'

for (const command of [[], ['place'], ['why'], ['hotcode']]) {
  test(`${['vpt', ...command].join(' ')} --help has examples whose flags exist`, () => {
    const examples = [...(succeeds([...command, '--help']).stdout.split('Examples:')[1] ?? '').matchAll(/^ {2}vpt (.*?)(?: {2}.*)?$/gm)]
    assert.notEqual(examples.length, 0)
    for (const [, line] of examples) {
      const words = line.split(' ')
      succeeds(words[0] === 'help' ? words : [...words, '--help'])
    }
  })
}

for (const shell of ['bash', 'elvish', 'fish', 'powershell', 'zsh']) {
  test(`completions for ${shell}`, () => mentions(succeeds(['completions', shell]).stdout, 'place', 'hotcode', 'dry-run', 'keep-switch'))
}

test('an unknown shell is a wrong flag', () => {
  const { status, stderr } = vpt(['completions', 'cmd'])
  assert.equal(status, 2)
  mentions(stderr, 'powershell')
})

test('bash completes commands and flags', { skip: process.platform !== 'linux' && 'needs a recent bash' }, () => {
  const script = succeeds(['completions', 'bash']).stdout
  const complete = (...words) => spawnSync('bash', {
    encoding: 'utf8',
    input: `${script}\nCOMP_WORDS=(${words.join(' ')}); COMP_CWORD=${words.length - 1}; _vpt vpt ${words.at(-1)} ${words.at(-2)}; echo "\${COMPREPLY[*]}"`,
  }).stdout.trim()
  assert.deepEqual([complete('vpt', 'pl'), complete('vpt', 'hotcode', 'sp'), complete('vpt', 'place', '--dry')], ['place', 'split', '--dry-run'])
})
