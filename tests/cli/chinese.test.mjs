// vpt speaks Chinese where the system does, and no message lacks a translation.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { growing } from '../support/growing.mjs'
import { saved } from '../support/hotcode.mjs'
import { project, scratch, shipped, place, succeeds, vpt } from '../support/index.mjs'
import { bareRustStrings, catalog, commands, rustMessages, scriptMessages } from '../support/messages.mjs'
import { EXPLAINED } from '../support/plans.mjs'

const HAN = /\p{Script=Han}/u
const ENGLISH_SENTENCE = /(\b[a-z]+,? ){3}[a-z]+\b/
const inChinese = (...args) => vpt([...args, '--lang', 'zh'])
const namesIn = text => [...new Set(text.match(/(?<=\{)\w+(?=\})/g))].sort()

/** In a terminal, a Chinese character or mark takes two columns. */
const widthOf = text => text.length + (text.match(/[\p{Script=Han}\u3000-\u303f\uff00-\uff60]/gu)?.length ?? 0)

const CATALOGS = {
  'the binary': [rustMessages, catalog('locales/errors.zh.json', 'locales/reports.zh.json')],
  'the npm package': [() => scriptMessages('npm/vpt'), catalog('npm/vpt/lib/zh.json')],
  'the report': [() => scriptMessages('report-page'), catalog('report-page/zh.json')],
}
for (const [part, [messagesOf, translations]] of Object.entries(CATALOGS)) {
  test(`each message of ${part} has a translation with the same values, and each translation has a message`, () => {
    const messages = messagesOf()
    assert.ok(messages.length > 50)
    assert.deepEqual(messages.filter(message => !(message in translations)), [])
    assert.deepEqual(Object.keys(translations).filter(message => !messages.includes(message)), [])
    for (const [english, chinese] of Object.entries(translations)) assert.deepEqual(namesIn(chinese), namesIn(english), english)
  })
}

test('no sentence of the messages, the reports or the advice goes round the catalogs', () => {
  const bare = ['src/base/diagnostic', 'src/report', 'src/advice'].flatMap(bareRustStrings)
  assert.deepEqual(bare.filter(({ literal }) => ENGLISH_SENTENCE.test(literal)), [])
})

test('each line of each help is translated, and the catalog has no others', () => {
  const pages = commands().map(words => [succeeds([...words, '--help']).stdout, inChinese(...words, '--help').stdout])
  assert.ok(pages.length > 12)
  for (const [english, chinese] of pages) {
    const unchanged = chinese.split('\n').filter(line => /\S {2,}\S|^\S/.test(line) && !HAN.test(line))
    assert.deepEqual([unchanged, chinese.match(/--[a-z-]+(?= )/g).length > 0, english.match(/^Options:/gm).length], [[], true, 1])
  }
  const shown = pages.map(([english]) => english).join('\n')
  assert.deepEqual(Object.keys(catalog('locales/help.zh.json')).filter(text => !shown.includes(text)), [])
})

test('--lang overrules VPT_LANG, which overrules the system', { skip: process.platform !== 'linux' && 'only there do variables set the language' }, () => {
  const speaksChinese = (env, ...flags) => HAN.test(succeeds(['--help', ...flags], { env }).stdout)
  const systems = [{ LANG: 'zh_CN.UTF-8' }, { LC_ALL: 'zh_TW', LANG: 'C' }, { LANG: 'de_DE.UTF-8' }, {}]
  assert.deepEqual(systems.map(env => speaksChinese(env)), [true, true, false, false])
  assert.deepEqual([speaksChinese({ LANG: 'zh_CN', VPT_LANG: 'en' }), speaksChinese({ VPT_LANG: 'zh' })], [false, true])
  assert.deepEqual([speaksChinese({ VPT_LANG: 'zh' }, '--lang', 'en'), speaksChinese({ VPT_LANG: 'en' }, '--lang=ZH')], [false, true])
})

test('the summary, advice, refusals and wrong flags come in Chinese', () => {
  const dir = project(EXPLAINED), broken = project({ 'app.js': `import './gone.js'` })
  for (const args of [['place', dir, '--dry-run'], ['why', 'moment', dir], ['place', broken], ['place', dir, '--dry-rn'], ['place'], ['restore', scratch()]]) {
    const { output } = inChinese(...args)
    assert.ok(HAN.test(output) && !ENGLISH_SENTENCE.test(output) && !output.includes('%{'), output)
  }
})

test('what ships, the codes and the keys are the same in both languages', () => {
  const dir = project(EXPLAINED), broken = project({ 'app.js': `import './gone.js'` })
  assert.deepEqual(shipped(place(dir, '--lang', 'zh')), shipped(place(dir)))
  const withoutProse = json => JSON.parse(json, (key, value) => (['text', 'why', 'message', 'notes', 'help'].includes(key) ? undefined : value))
  for (const args of [dir, broken].map(input => ['place', input, '--dry-run', '--json'])) {
    assert.deepEqual(withoutProse(inChinese(...args).stdout), withoutProse(vpt(args).stdout))
  }
})

test('columns line up under Chinese headings and beside Chinese names', () => {
  const files = [growing(1000), growing(900_000, { '图片/首页横幅.png': 'x'.repeat(9000) })]
    .map(dir => saved(succeeds(['place', dir, '--dry-run', '--json']).stdout, 'plan.json'))
  const [, packages, resized] = inChinese('diff', ...files).stdout.split('\n\n').map(table => table.split('\n').slice(1))
  for (const rows of [packages, resized]) assert.equal(new Set(rows.map(widthOf)).size, 1, rows.join('\n'))
  assert.ok(resized.some(row => row.includes('首页横幅')))
})
