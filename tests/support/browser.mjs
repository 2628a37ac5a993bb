// Headless Chromium, from $CHROMIUM or the PATH.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']
const MISSING = 'no browser: put chromium on the PATH, or name one in $CHROMIUM'
const executablePath = process.env.CHROMIUM
  || (process.env.PATH ?? '').split(path.delimiter).flatMap(dir => NAMES.map(name => path.join(dir, name))).find(file => fs.existsSync(file))

/** The options of a test that needs the browser. In CI it is never skipped. */
export const IN_BROWSER = { skip: !executablePath && !process.env.CI && MISSING }

let browser

export const closeBrowser = async () => (await browser)?.close()

/** Opens `file` for the length of test `t`, which fails if the page throws, opens a dialog or requests anything. */
export async function openFile(t, file, options) {
  assert.ok(executablePath, MISSING)
  browser ??= chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  const page = await (await browser).newPage({ viewport: { width: 1280, height: 800 }, offline: true, reducedMotion: 'reduce', ...options })
  const url = pathToFileURL(file).href, faults = []
  page.on('pageerror', error => faults.push(error.message))
  // This is also where the page's content security policy reports what it blocked.
  page.on('console', message => message.type() === 'error' && faults.push(message.text()))
  page.on('request', request => request.url() !== url && faults.push(`requested ${request.url()}`))
  page.on('dialog', dialog => {
    faults.push(`dialog: ${dialog.message()}`)
    dialog.dismiss()
  })
  t.after(async () => {
    await page.close()
    assert.deepEqual(faults, [])
  })
  await page.goto(url)
  return page
}
