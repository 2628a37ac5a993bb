// Follows the paths in a placed directory's JSON, templates and styles, as the host would.
import assert from 'node:assert/strict'
import path from 'node:path'
import { exists, read, subpackages } from './inspect.mjs'

const pathFrom = (file, target) => (target.startsWith('/') ? target.slice(1) : path.posix.join(path.posix.dirname(file), target))

/** The file that `target` names. It must exist, in the package of `file` or in main. */
export function reach(dir, file, target) {
  const found = pathFrom(file, target), declared = subpackages(dir)
  const of = name => declared.find(sub => name.startsWith(sub.root.replace(/\/?$/, '/')))
  const isIndependent = of(file)?.independent
  assert.ok(exists(dir, found), `${file} names ${target}, which is missing`)
  assert.ok(of(found) === of(file) || (!of(found) && !isIndependent), `${file} cannot reach ${found}`)
  return found
}

/** A stylesheet with its imports written out. */
export const stylesOf = (dir, file) =>
  read(dir, file).replace(/@import\s*["'](.*?)["'];?/g, (_, target) => stylesOf(dir, reach(dir, file, target)))

/** The route of the component that `user`, or else app.json, has as `tag`. */
export function componentOf(dir, user, tag) {
  const declared = owner => exists(dir, `${owner}.json`) && JSON.parse(read(dir, `${owner}.json`)).usingComponents?.[tag]
  const owner = [user, 'app'].find(declared) ?? assert.fail(`${user} has no <${tag}>`), target = declared(owner)
  const routes = [pathFrom(owner, target), `miniprogram_npm/${target}`].flatMap(base => [base, `${base}/index`])
  return routes.find(route => exists(dir, `${route}.json`)) ?? assert.fail(`${user}.json names ${target}, which is missing`)
}

/** The content of each image that `owner` shows, given its `data`. A path is read from `owner`, even in another template. */
export function imagesOf(dir, owner, data = {}, file = `${owner}.wxml`) {
  const evaluate = (_, code) => new Function(...Object.keys(data), `return ${code}`)(...Object.values(data))
  const tags = read(dir, file).replace(/<!--[^]*?-->/g, '').matchAll(/<(image|import|include)\s[^>]*?src="(.*?)"/g)
  return [...tags].flatMap(([, tag, source]) => {
    if (tag !== 'image') return imagesOf(dir, owner, data, reach(dir, file, source.replace(/(\.wxml)?$/, '.wxml')))
    return read(dir, reach(dir, owner, source.replace(/\{\{(.*?)\}\}/g, evaluate).replace(/\?.*/, '')))
  })
}
