// A profile belongs to the code, and to no directory, machine or version of vpt.
import assert from 'node:assert/strict'
import path from 'node:path'
import { test } from 'node:test'
import { bulk, bulkText, hotcode, saved, textOf, train } from '../support/hotcode.mjs'
import { PAGE, ROOT, holders, launch, packages, place, plain, project, read, refuses } from '../support/index.mjs'

const FIXTURES = path.join(ROOT, 'fixtures', 'profiles'), COMMITTED = path.join(FIXTURES, 'version-1.json')
const fixture = (edit = text => text) => project({ 'app.js': edit(read(FIXTURES, 'build/app.js').replaceAll('\r\n', '\n')) })
const marks = text => text.match(/(?<=')(hot|cold) [\w -]+(?=')/g)

test('a profile of version 1 still removes the same code', t => {
  const dir = fixture(), removed = hotcode('remove', dir, '--profile', COMMITTED)
  assert.deepEqual(marks(read(removed, 'app.js')), ['hot else-if', 'hot case', 'hot ternary', 'hot or arm', 'hot arrow', 'hot method'])
  assert.deepEqual(plain(launch(t, place(removed)).app.run(0)), plain(launch(t, place(dir)).app.run(0)))
})

test('its fingerprints still match in a later build', () => {
  const placed = place(hotcode('split', fixture(text => `export const added = 1\n${text}`), '--profile', COMMITTED))
  const isInMain = mark => holders(placed, mark).map(file => packages(placed).of(file) === '')
  assert.deepEqual([isInMain('hot method'), isInMain('cold method')], [[true], [false]])
})

test('training again, in another directory, writes the same text, but for the spacing that it lacks', async () => {
  assert.equal(textOf(await train(fixture(), app => app.run(0))).replace(/,\s+"spacing": \[[^\]]*\]/, ''), textOf(COMMITTED).replaceAll('\r\n', '\n'))
})

test('it holds in a checkout with CRLF line ends', () => {
  const removed = hotcode('remove', fixture(text => text.replaceAll('\n', '\r\n')), '--profile', saved(textOf(COMMITTED).replace(/\r?\n/g, '\r\n')))
  assert.deepEqual(marks(read(removed, 'app.js')).filter(mark => mark.startsWith('cold')), [])
})

test('chunks with the same text, or with odd names, are told apart', async t => {
  const names = ['a b/图表%d.js', 'x~41+y@z.js'], code = `export function f() { return ${bulk('BODY')} }`
  const dir = project({ 'app.js': `App({ load: () => Promise.all([${names.map(name => `import('./${name.replace('%', '%25')}')`)}]) })`, [names[0]]: code, [names[1]]: code })
  const profile = await train(dir, async app => (await app.load())[0].f())
  assert.deepEqual(JSON.parse(textOf(profile)).chunks.map(({ id }) => id), [names[0], 'app.js', names[1]])
  const removed = hotcode('remove', dir, '--profile', profile)
  assert.deepEqual(holders(removed, 'BODY'), [names[0]])
  assert.equal((await launch(t, place(removed)).app.load())[0].f(), bulkText('BODY'))
})

for (const command of ['remove', 'debug']) {
  test(`${command} refuses a profile of other code, and names the chunk`, () => {
    for (const edit of [text => `function added() { return 1 }\n${text}`, text => text.replace('if (x)', 'if (0)')]) {
      const dir = fixture(edit)
      refuses(dir, ['hotcode', command, dir, '--profile', COMMITTED], 'app.js')
    }
  })
}

for (const command of ['remove', 'debug', 'split']) {
  test(`${command} refuses a profile that is empty, missing, damaged or too new`, () => {
    const dir = fixture(), refused = (profile, part) => refuses(dir, ['hotcode', command, dir, '--profile', profile], part)
    refused(saved(''), 'app.js')
    refused(saved('{ "version": 1, "chunks": [] }'), 'app.js')
    refused(path.join(FIXTURES, 'absent.json'), 'absent.json')
    refused(saved(textOf(COMMITTED).replace(/"blocks": \d+/, '"blocks": 999'), 'damaged.json'), 'damaged.json')
    refused(saved(textOf(COMMITTED).replace('"version": 1', '"version": 77')), '77')
  })
}

test('remove refuses a profile of another app', () => {
  const dir = project({ 'game.js': 'console.log(1)' })
  refuses(dir, ['hotcode', 'remove', dir, '--profile', COMMITTED], `${PAGE}.js`)
})
