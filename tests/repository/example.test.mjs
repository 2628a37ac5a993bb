import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, launch, place } from '../support/index.mjs'

test('the example downloads its receipt code at the first checkout', async t => {
  const host = launch(t, place(path.join(ROOT, 'fixtures', 'example')))
  const page = await host.openPage('pages/cart/index')
  page.add()
  assert.deepEqual([page.data.text, host.stats.downloads.length], ['2 in the cart', 0])
  await page.checkout()
  assert.deepEqual([page.data.text, host.stats.downloads.length], ['Longjing + Oolong = ¥47.50', 1])
})
