// The English texts that the sources ask to have translated, and their catalogs.
import path from 'node:path'
import { parse } from 'acorn'
import { ROOT } from './binary.mjs'
import { succeeds } from './cli.mjs'
import { files, read } from './inspect.mjs'
import { nodes } from './syntax.mjs'

const STRING = /"((?:[^"\\]|\\[^])*)"/
const CALL = new RegExp(String.raw`\btr!\(\s*${STRING.source}`, 'g')

const sources = (dir, extension) => files(path.join(ROOT, dir)).filter(file => file.endsWith(extension) && !file.includes('vendor/')).map(file => `${dir}/${file}`)
const unescaped = literal => JSON.parse(`"${literal.replace(/\\\r?\n\s*/g, '')}"`)
const rustCode = file => read(ROOT, file).split('#[cfg(test)]\nmod tests {')[0].replace(/^\s*\/\/.*/gm, '')

export const catalog = (...names) => Object.assign({}, ...names.map(name => JSON.parse(read(ROOT, name))))

export const rustMessages = () => sources('src', '.rs').flatMap(file => [...rustCode(file).matchAll(CALL)].map(([, literal]) => unescaped(literal)))

/** The string literals under `dir` that `tr!` does not get. */
export const bareRustStrings = dir => sources(dir, '.rs').flatMap(file => {
  const code = rustCode(file).replace(CALL, '').replace(/\.expect\("[^"]*"\)|unreachable!\("[^"]*"\)|'\\?"'/g, '')
  return [...code.matchAll(new RegExp(STRING, 'g'))].map(([, literal]) => ({ file, literal }))
})

export const scriptMessages = dir => [...sources(dir, '.js'), ...sources(dir, '.cjs')]
  .flatMap(file => [...nodes(parse(read(ROOT, file), { ecmaVersion: 'latest', allowHashBang: true, allowReturnOutsideFunction: true }))])
  .filter(node => node.callee?.name === 'tr')
  .map(node => node.arguments[0].value)

/** Each command that has a page of help, as its words. */
export function commands(words = []) {
  const listed = succeeds([...words, '--help']).stdout.match(/^Commands:\n((?: {2}.*\n)+)/m)?.[1] ?? ''
  const names = [...listed.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name).filter(name => name !== 'help')
  return [words, ...names.flatMap(name => commands([...words, name]))]
}
