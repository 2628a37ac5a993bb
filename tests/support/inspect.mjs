// Reads a placed directory as the upload would. Paths use `/` on every system.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'

export const LIMIT = 2 * 1024 * 1024
export const BUDGET = 1_900_000
const UPLOADED = /\.(js|json|wxml|wxss|wxs|png|jpe?g|gif|svg|cert?|crt|mp[34]|aac|m4a|wav|ogg|silk|wasm|br|cur|ico|skel)$/

/** Every file under `dir`. A link to a directory is not followed. */
export function files(dir, prefix = '') {
  return fs.readdirSync(path.join(dir, prefix), { withFileTypes: true }).flatMap(entry => {
    const name = prefix + entry.name
    if (entry.isDirectory()) return files(dir, name + '/')
    return entry.isFile() || fs.statSync(path.join(dir, name), { throwIfNoEntry: false })?.isFile() ? [name] : []
  }).sort()
}

export const read = (dir, file) => fs.readFileSync(path.join(dir, file), 'utf8')
export const exists = (dir, file = '') => fs.existsSync(path.join(dir, file))
export const uploaded = dir => files(dir).filter(file => UPLOADED.test(file))
export const scripts = dir => files(dir).filter(file => file.endsWith('.js'))

/** The exact bytes of each file. */
export const tree = (dir, names = files(dir)) => Object.fromEntries(names.map(file => [file, fs.readFileSync(path.join(dir, file), 'latin1')]))

/** The exact bytes of each file that reaches a phone. */
export const shipped = dir => tree(dir, uploaded(dir))

/** The scripts that contain `text`. */
export const holders = (dir, text) => scripts(dir).filter(file => read(dir, file).includes(text))

export function subpackages(dir) {
  const config = JSON.parse(read(dir, 'app.json'))
  assert.ok(!(config.subPackages && config.subpackages), 'app.json has both spellings of subPackages')
  return config.subPackages ?? config.subpackages ?? []
}

/** The root of the package that holds each file ('' is main), and the bytes that each package uploads. */
export function packages(dir) {
  const roots = subpackages(dir).map(sub => sub.root.replace(/\/$/, ''))
  const of = file => roots.find(root => file.startsWith(root + '/')) ?? ''
  const bytes = new Map(['', ...roots].map(root => [root, 0]))
  for (const file of uploaded(dir)) bytes.set(of(file), bytes.get(of(file)) + fs.statSync(path.join(dir, file)).size)
  return { of, bytes }
}

/** The packages in which any uploaded file contains `mark`, sorted. */
export const homesOf = (dir, mark) => [...new Set(uploaded(dir).filter(file => read(dir, file).includes(mark)).map(packages(dir).of))].sort()

/** The package of the one script that contains `mark`. */
export function homeOf(dir, mark) {
  const found = holders(dir, mark)
  assert.equal(found.length, 1, `${mark} is in [${found}]`)
  return packages(dir).of(found[0])
}
