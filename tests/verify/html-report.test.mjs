// The page that `vpt verify --report` writes.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { after, test } from 'node:test'
import { IN_BROWSER, closeBrowser, openFile } from '../support/browser.mjs'
import { PAGE, place, project, projectFile, read, scratch, write } from '../support/index.mjs'
import { sharp } from '../support/pictures.mjs'
import { page } from '../support/shop.mjs'
import { verify } from '../support/verify.mjs'

after(closeBrowser)

const HOSTILE = `</pre><script>alert(1)</script><img src="https://example.invalid/a.png">`

function reported(env) {
  const dir = project({
    ...projectFile({}), 'app.js': 'App({})', [`${PAGE}.wxss`]: '.box { height: 1400rpx; background: #00ff00 }',
    ...page(PAGE, `Page({ data: { text: ${JSON.stringify(HOSTILE)} } })`, '<view class="box">{{text}}</view>'),
  })
  const [out, report] = [place(dir), scratch('报告.html')]
  write(out, { [`${PAGE}.wxss`]: read(dir, `${PAGE}.wxss`).replace('00ff00', 'ff0000') })
  assert.equal(verify([dir, out, '--report', report], env).status, 1)
  return report
}

test("it shows a screenshot of each side, and the app's text stays text", IN_BROWSER, async t => {
  const opened = await openFile(t, reported(process.env.CHROMIUM && { CHROME_PATH: process.env.CHROMIUM }))
  const colours = []
  for (const shot of await opened.locator('.shot').all()) {
    colours.push([...(await sharp(await shot.screenshot()).extract({ left: 180, top: 400, width: 1, height: 1 }).removeAlpha().raw().toBuffer())])
  }
  assert.deepEqual(colours, [[0, 255, 0], [255, 0, 0]])
  assert.ok((await opened.locator('pre').first().textContent()).includes(HOSTILE))
  assert.match(await opened.locator('dl').textContent(), /background: #00ff00.*background: #ff0000/)
})

test('with no browser it shows the elements, and says why', () => {
  const html = fs.readFileSync(reported({ CHROME_PATH: '' }), 'utf8')
  assert.match(html, /There are no screenshots[^]*<details open><summary>Elements/)
})
