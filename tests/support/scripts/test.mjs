// `npm test` runs everything. `npm test -- cycles network` runs only those files of tests/.
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { ROOT } from '../binary.mjs'
import { install } from '../install.mjs'
import { build, run } from './steps.mjs'

const topics = process.argv.slice(2)
// Listed here because neither Node 20 nor Windows' shell expands a glob.
const all = fs.readdirSync(path.join(ROOT, 'tests')).filter(file => file.endsWith('.test.mjs'))
const chosen = topics.length ? topics.map(topic => `${topic}.test.mjs`) : all

install(ROOT)
build()
if (!topics.length) run('cargo', 'test', '--locked')
// Node's default leaves one core idle.
const concurrency = `--test-concurrency=${os.availableParallelism()}`
run(process.execPath, '--test', concurrency, '--test-reporter=spec', ...chosen.map(file => path.join('tests', file)))
