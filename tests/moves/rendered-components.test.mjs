// A real component framework follows the rewritten paths of a moved component.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { render } from '../support/glass-easel.mjs'
import { PAGE, homeOf, launch, place, project, unit } from '../support/index.mjs'

test('a placeholder gives way to a moved component, and a tap on it shows a lazily loaded result', async t => {
  const out = place(project({
    'app.js': 'App({})',
    'vpt.config.json': '{ "components": ["till"] }',
    ...unit(PAGE, `export default { data: { prices: [12, 30] } }`, { usingComponents: { till: '../../ui/till/index' } }),
    [`${PAGE}.wxml`]: '<view>Shop/</view><till id="till" prices="{{prices}}"/>',
    ...unit('ui/till/index', `export default {
      properties: { prices: Array },
      data: { total: 0, mark: 'TILL_MARK' },
      methods: { async pay() { this.setData({ total: (await import('../../sum.js')).sum(this.data.prices) }) } },
    }`, { component: true, usingComponents: { caption: '../caption' } }),
    'ui/till/index.wxml': '<wxs src="../money.wxs" module="money"/><caption/><view id="pay" bind:tap="pay">{{money.format(total)}}</view>',
    ...unit('ui/caption', `export default { data: { text: 'Total ' } }`, { component: true }),
    'ui/caption.wxml': '{{text}}',
    'ui/money.wxs': `module.exports = { format: function (amount) { return '¥' + amount } }`,
    'sum.js': `export const mark = 'SUM_MARK', sum = prices => prices?.reduce((a, b) => a + b) ?? 0`,
  }))
  const host = launch(t, out), [till, sum] = [homeOf(out, 'TILL_MARK'), homeOf(out, 'SUM_MARK')]
  const downloaded = () => host.stats.downloads.map(download => download.package)
  await host.openPage(PAGE)

  const page = render(out, host, PAGE)
  assert.equal(page.text(), 'Shop/')
  page.arrive(till)
  assert.deepEqual([page.text(), downloaded()], ['Shop/Total ¥0', [till]])

  page.tap('till', 'pay')
  await host.idle()
  assert.deepEqual([page.text(), downloaded()], ['Shop/Total ¥42', [till, sum]])
})
