// `npm run example`: places fixtures/example, then taps through it on the host model.
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, ROOT } from '../binary.mjs'
import { boot } from '../host.mjs'
import { build, run } from './steps.mjs'

const args = ['place', 'fixtures/example', '--out', 'target/example']
const out = path.join(ROOT, 'target', 'example')

build()
fs.rmSync(out, { recursive: true, force: true })
console.log(`$ vpt ${args.join(' ')}`)
run(BINARY, ...args)

console.log('\nRunning target/example on a model of the WeChat host:')
const host = boot(out)
const page = await host.openPage('pages/cart/index')
report('open the cart')
for (const button of ['add', 'checkout', 'add', 'checkout']) {
  await page[button]()
  report(`tap "${button}"`)
}
host.close()

function report(step) {
  const downloads = host.stats.downloads.splice(0).map(download => `  (downloaded ${download.package}, ${download.bytes} bytes)`)
  console.log(`  ${step.padEnd(16)}${page.data.text}${downloads.join('')}`)
}
