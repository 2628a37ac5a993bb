// The tarballs, installed offline into an empty project outside the checkout.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { before, describe, test } from 'node:test'
import { BINARY, ROOT, exists, files, homeOf, launch, lazyApp, mentions, place, project, read, scratch, succeeds, vpt, write, writeProject } from '../support/index.mjs'
import { linkPackages } from '../support/install.mjs'

const PLATFORM = `@vpt/${process.platform}-${process.arch}`
const LAUNCHER = 'node_modules/vpt/bin/vpt.cjs'
const SIGNALS = { skip: process.platform === 'win32' && 'Windows has no signals', timeout: 60_000 }
const tarballs = scratch('tarballs'), home = scratch('app')

// `npm test` exports settings that would lead back to the checkout. An empty cache shows that nothing is fetched.
const env = { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/i.test(name))), npm_config_cache: scratch('cache'), npm_config_offline: 'true' }
const npm = (cwd, line) => spawnSync(`npm ${line}`, { cwd, env, shell: true, encoding: 'utf8' })
const node = (cwd, args, options) => spawnSync(process.execPath, args, { cwd, env, encoding: 'utf8', ...options })
const manifestOf = name => JSON.parse(read(home, `node_modules/${name}/package.json`))

function install(dir, names) {
  write(dir, { 'package.json': JSON.stringify({ private: true, scripts: { build: 'node --version', postbuild: 'vpt place dist' } }) })
  const run = npm(dir, `install --save-dev --no-audit --no-fund ${names.map(name => `"${path.join(tarballs, name)}"`).join(' ')}`)
  assert.equal(run.status, 0, run.stderr)
  return dir
}

const withoutBinary = () => install(scratch('app'), files(tarballs).filter(name => /^vpt-\d/.test(name)))

describe('the npm packages', () => {
  before(() => {
    const run = node(ROOT, ['npm/pack.mjs', '--binary', BINARY, '--out', tarballs])
    assert.equal(run.status, 0, run.stderr)
    install(home, files(tarballs))
  })

  test('"postbuild" places the build, and a refusal fails it', async t => {
    const dist = path.join(home, 'dist')
    writeProject(dist, lazyApp())
    assert.equal(npm(home, 'run build').status, 0)
    assert.match(homeOf(dist, 'LAZY_MARK'), /^sub\/p_/)
    assert.equal((await launch(t, dist).app.load()).mark, 'LAZY_MARK')

    write(dist, { 'app.js': `import './missing.js'` })
    const { status, stderr } = npm(home, 'run build')
    assert.equal(status, 1)
    mentions(stderr, 'missing.js')
  })

  test('verify names the packages that it needs, as the docs do, and runs once they are there', () => {
    const dir = install(scratch('app'), files(tarballs)), input = project({ 'app.js': 'App({})' })
    const verify = () => node(dir, [LAUNCHER, 'verify', input, place(input)])
    const { status, stderr } = verify(), [command, list] = /npm install --save-dev (.*)(?=`)/.exec(stderr)
    assert.equal(status, 1)
    mentions(read(ROOT, 'docs/verify.md'), command)
    const needed = list.split(' ').map(pair => pair.split(/@(?=\d)/))
    for (const [name, version] of needed) assert.equal(JSON.parse(read(ROOT, 'package.json')).devDependencies[name], version)
    fs.mkdirSync(path.join(dir, 'node_modules/@babel'), { recursive: true })
    linkPackages(dir, needed.map(([name]) => name))
    mentions(verify().stdout, '1 the same')
  })

  test('they hold only what they need', () => {
    assert.deepEqual(files(path.join(home, 'node_modules/vpt')), ['LICENSE', 'README.md', ...files(path.join(ROOT, 'npm/vpt'))])
    assert.deepEqual(files(path.join(home, 'node_modules', PLATFORM)), ['LICENSE', process.platform === 'win32' ? 'bin/vpt.exe' : 'bin/vpt', 'package.json'])
  })

  test('there is no install script, and no dependency but Less and the binaries of the same version, all optional', () => {
    const thin = manifestOf('vpt'), native = manifestOf(PLATFORM), version = succeeds(['--version']).stdout.trim().split(' ')[1]
    for (const manifest of [thin, native]) assert.deepEqual([manifest.version, manifest.scripts, manifest.dependencies], [version, undefined, undefined])
    assert.deepEqual([native.os, native.cpu], [[process.platform], [process.arch]])
    const binaries = JSON.parse(read(ROOT, 'npm/vpt/platforms.json')).map(name => [`@vpt/${name}`, version])
    assert.deepEqual(thin.optionalDependencies, { less: '^4.2.0', ...Object.fromEntries(binaries) })
  })

  test('arguments, both outputs and exit codes pass through', () => {
    const outcome = ({ status, stdout, stderr }) => ({ status, stdout, stderr })
    for (const [status, ...args] of [[0, '--version'], [1, 'place', scratch('微信 $x; y')], [2, 'place', '--nonsense']]) {
      assert.deepEqual(outcome(node(home, [LAUNCHER, ...args])), { ...outcome(vpt(args)), status })
    }
  })

  test('so does standard input', () => {
    const { status, stderr } = node(home, [LAUNCHER, 'hotcode', 'collect', '--profile', scratch('p.json')], { input: 'FROM_STDIN vpt-hotcode:1:cut\n' })
    assert.equal(status, 1)
    mentions(stderr, 'FROM_STDIN')
  })

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    test(`${signal} reaches the binary, and ends the launcher too`, SIGNALS, async t => {
      const child = spawn(process.execPath, [LAUNCHER, 'place', project(lazyApp()), '--out', scratch(), '--watch'], { cwd: home })
      t.after(() => child.kill())
      await Promise.race([once(child.stdout, 'data'), once(child.stderr, 'data')])
      child.kill(signal)
      // The pipes close only when the binary has ended as well.
      assert.deepEqual(await once(child, 'close'), [null, signal])
    })
  }

  test("a fault's exit code and a signal to the binary alone pass through", SIGNALS, () => {
    const dir = withoutBinary(), binary = `node_modules/${PLATFORM}/bin/vpt`
    write(dir, { [binary]: '#!/bin/sh\n[ "$1" = exit ] && exit "$2"\nkill -s "$2" $$\n' })
    fs.chmodSync(path.join(dir, binary), 0o755)
    const ends = [['exit', '70'], ['kill', 'KILL'], ['kill', 'TERM'], ['kill', 'PIPE']].map(args => node(dir, [LAUNCHER, ...args]))
    // Node ignores SIGPIPE, so that one ends with the shell's code for it.
    assert.deepEqual(ends.map(run => run.signal ?? run.status), [70, 'SIGKILL', 'SIGTERM', 141])

    fs.chmodSync(path.join(dir, binary), 0o644)
    const { status, stderr } = node(dir, [LAUNCHER])
    assert.equal(status, 1)
    mentions(stderr, 'cannot run', binary, 'EACCES')
  })

  test('an unsupported platform is named, with the way out', () => {
    write(home, { 'pretend.cjs': `Object.defineProperty(process, 'arch', { value: 's390x' })` })
    const { status, stderr } = node(home, ['--require', './pretend.cjs', LAUNCHER, '--version'])
    assert.equal(status, 1)
    mentions(stderr, `error: vpt has no binary for ${process.platform}-s390x`, 'linux-x64', 'cargo install')
  })

  test('so is a missing platform package', () => {
    const dir = withoutBinary(), { status, stderr } = node(dir, [LAUNCHER, '--version'])
    assert.deepEqual([status, exists(dir, `node_modules/${PLATFORM}`)], [1, false])
    mentions(stderr, `error: the package ${PLATFORM}`, '--omit=optional')
  })

  test('the schema resolves', () => {
    assert.equal(node(home, ['--print', `require('vpt/vpt.schema.json').title`]).stdout.trim(), 'vpt.config.json')
  })

  test('each plugin loads from ESM and from CommonJS, and is typed for both', () => {
    const use = `uni({ mainBudget: 0 }); vite({ source: 'app', target: 'es2020' }); taro satisfies Function; new mpx({ keepInMain: ['a'] }).apply
      // @ts-expect-error
      uni({ out: 'dist' })`
    const names = ['uni', 'vite', 'taro', 'mpx']
    write(home, {
      'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, noEmit: true, module: 'nodenext', types: [] }, files: ['use.mts', 'use.cts'] }),
      'use.mts': names.map(name => `import ${name} from 'vpt/${name}'\n`).join('') + use,
      'use.cts': names.map(name => `import ${name} = require('vpt/${name}')\n`).join('') + use,
    })
    assert.equal(node(home, [path.join(ROOT, 'node_modules/typescript/bin/tsc')]).stdout, '')
    for (const name of names) {
      const same = `import('vpt/${name}').then(loaded => console.log(typeof loaded.default, loaded.default === require('vpt/${name}')))`
      assert.equal(node(home, ['--eval', same]).stdout.trim(), 'function true')
    }
  })

  test("the plugins' options are the settings of vpt.config.json, less those that are the bundler's", () => {
    const typed = [...read(home, 'node_modules/vpt/lib/types.d.ts').split('\n}')[0].matchAll(/^ {2}(\w+)\?:/gm)].map(match => match[1])
    const settings = Object.keys(JSON.parse(read(home, 'node_modules/vpt/vpt.schema.json')).properties)
    assert.deepEqual(settings.filter(key => !typed.includes(key)), ['$schema', 'out', 'inPlace', 'manifest', 'useWorker', 'useShared', 'dryRun', 'watch', 'json'])
  })

  for (const [types, module] of [['vpt/runtime', 'preserve'], ['vpt/runtime', 'nodenext'], ['vpt', 'preserve']]) {
    test(`"types": ["${types}"] describes vpt:runtime, with "module": "${module}"`, () => {
      write(home, {
        'tsconfig.json': JSON.stringify({ compilerOptions: { strict: true, noEmit: true, lib: ['es2018'], module, types: [types] }, files: ['use.ts'] }),
        'use.ts': `import { onMiss, ready, unload, type HotcodeError } from 'vpt:runtime'
          export const arrived: Promise<void> = ready()
          export const stop: () => void = onMiss((error: HotcodeError) => [error.id.toFixed(), error.record.trim()])
          unload({})
          // @ts-expect-error
          unload('./lazy.js')`,
      })
      const { status, stdout } = node(home, [path.join(ROOT, 'node_modules/typescript/bin/tsc')])
      assert.deepEqual([status, stdout], [0, ''])
    })
  }
})
