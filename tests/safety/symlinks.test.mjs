// Links are read like files, but nothing is ever written through one.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { describe, test } from 'node:test'
import { launch, lazyApp, place, placeInPlace, project, read, refuses, scratch, tree, vpt, write } from '../support/index.mjs'

function elsewhere(files) {
  const dir = scratch('elsewhere')
  write(dir, files)
  return dir
}

function link(target, at = scratch('link')) {
  fs.symlinkSync(target, at)
  return at
}

/** Placing and refusing are both safe answers. If it places, `check` must hold. */
async function placedOrRefused(dir, args, check) {
  const before = tree(dir)
  if (vpt(args).status === 0) await check()
  else assert.deepEqual(tree(dir), before)
}

describe('symbolic links', { skip: process.platform === 'win32' && 'making one needs a privilege' }, () => {
  test('the directory itself may be a link', async t => {
    const dir = project(lazyApp())
    placeInPlace(link(dir))
    assert.equal((await launch(t, dir).app.load()).mark, 'LAZY_MARK')
  })

  test('linked assets arrive in --out', () => {
    const dir = project(lazyApp()), other = elsewhere({ 'a.png': 'A', 'icons/b.png': 'B' })
    link(path.join(other, 'a.png'), path.join(dir, 'a.png'))
    link(path.join(other, 'icons'), path.join(dir, 'icons'))
    const out = place(dir)
    assert.deepEqual([read(out, 'a.png'), read(out, 'icons/b.png')], ['A', 'B'])
  })

  for (const linked of ['app.js', 'app.json', 'common/lazy.js', 'common']) {
    test(`in place, the target of a linked ${linked} stays as it is`, async t => {
      const dir = project(lazyApp()), other = project(lazyApp()), before = tree(other)
      fs.rmSync(path.join(dir, linked), { recursive: true })
      link(path.join(other, linked), path.join(dir, linked))
      await placedOrRefused(dir, ['place', dir], async () => assert.equal((await launch(t, dir).app.load()).mark, 'LAZY_MARK'))
      assert.deepEqual(tree(other), before)
    })
  }

  test('--out that is a link to the input is refused', () => {
    const dir = project(lazyApp())
    refuses(dir, ['place', dir, '--out', link(dir)])
    refuses(dir, ['place', dir, '--out', path.join(link(dir), 'pages')])
  })

  test('a link in --out that leads back to the input does not harm it', () => {
    const dir = project({ ...lazyApp(), 'pages/i/index.js': 'export default {}' }), out = elsewhere({ 'note.txt': '' }), before = tree(dir)
    link(path.join(dir, 'pages'), path.join(out, 'pages'))
    vpt(['place', dir, '--out', out])
    assert.deepEqual(tree(dir), before)
  })

  for (const [kind, target] of [['a loop', '.'], ['a dangling link', 'nowhere']]) {
    test(`${kind} neither hangs nor crashes`, async t => {
      const dir = project(lazyApp()), out = scratch()
      link(target, path.join(dir, 'odd'))
      await placedOrRefused(dir, ['place', dir, '--out', out], async () => assert.equal((await launch(t, out).app.load()).mark, 'LAZY_MARK'))
    })
  }
})
