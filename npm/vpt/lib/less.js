// Compiles Less for the binary, which counts the result. It answers each line of JSON with another.
'use strict'

const { posix } = require('node:path')
const readline = require('node:readline')
// @ts-expect-error Its package has no types.
const less = require('less')
const { tr } = require('./language.js')

/** @typedef {{ entry: string, files: Record<string, string>, variables: Record<string, string> | null }} Request */

/** Has Less read from the request alone, and so neither from the disk nor from the network. */
class GivenFiles extends less.FileManager {
  #files

  /** @param {Request['files']} files */
  constructor(files) {
    super()
    this.#files = new Map(Object.entries(files))
  }

  supports() {
    return true
  }

  supportsSync() {
    return true
  }

  /**
   * @param {string} written
   * @param {string} dir
   * @param {{ rawBuffer?: boolean }} options
   */
  loadFileSync(written, dir, { rawBuffer }) {
    const names = [dir, '/'].map(base => posix.resolve('/', base, written)).flatMap(name => [name, `${name}.less`])
    const filename = names.find(name => this.#files.has(name.slice(1)))
    if (!filename) throw { type: 'File', message: tr("{written} is not among the app's files", { written }) }
    const bytes = Buffer.from(this.#files.get(filename.slice(1)) ?? '', 'base64')
    return { filename, contents: rawBuffer ? bytes : bytes.toString() }
  }

  /**
   * @param {string} written
   * @param {string} dir
   */
  async loadFile(written, dir) {
    return this.loadFileSync(written, dir, {})
  }
}

/** @param {Request} request */
async function compile({ entry, files, variables }) {
  const given = new GivenFiles(files)
  const { filename, contents } = given.loadFileSync(entry, '/', {})
  /** @type {(less: unknown, plugins: { addFileManager(manager: GivenFiles): void }) => void} */
  const install = (_, plugins) => plugins.addFileManager(given)
  try {
    const { css } = await less.render(String(contents), { filename, globalVars: variables ?? {}, plugins: [{ install }] })
    return { Ok: css }
  } catch (error) {
    const { filename: where = filename, line, message } = /** @type {Record<string, string>} */ (error)
    return { Err: `${where.slice(1)}${line ? `:${line}` : ''}: ${message}` }
  }
}

readline.createInterface(process.stdin).on('line', async line => {
  process.stdout.write(`${JSON.stringify(await compile(JSON.parse(line)))}\n`)
})
