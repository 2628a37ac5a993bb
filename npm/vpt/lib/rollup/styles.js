// Compiles the Less or Sass of a page or component, with the project's own compiler.
'use strict'

const fs = require('node:fs')
const { createRequire } = require('node:module')
const path = require('node:path')
const { fileURLToPath, pathToFileURL } = require('node:url')
const { failure } = require('../failure.js')

/**
 * @param {string} file
 * @param {string} root
 * @param {object | undefined} viteConfig With it, Vite's aliases, options and PostCSS apply.
 * @returns {Promise<{ css: string, imported: string[] }>}
 */
async function compileStyle(file, root, viteConfig) {
  const text = fs.readFileSync(file, 'utf8')
  if (viteConfig) {
    const vite = await load('vite', root, file)
    const { code, deps = [] } = await vite.preprocessCSS(text, file, viteConfig)
    return { css: code, imported: [...deps] }
  }
  if (file.endsWith('.less')) {
    const { css, imports } = await (await load('less', root, file)).render(text, { filename: file })
    return { css, imported: imports }
  }
  const { css, loadedUrls } = (await load('sass', root, file)).compile(file, { charset: false })
  return { css, imported: loadedUrls.map((/** @type {URL} */ url) => fileURLToPath(url)) }
}

/**
 * @param {string} name
 * @param {string} root
 * @param {string} file
 */
async function load(name, root, file) {
  let entry
  try {
    entry = createRequire(path.join(root, 'package.json')).resolve(name)
  } catch {
    throw failure(`nothing can compile ${file}`, `run \`npm install --save-dev ${name}\``)
  }
  const module = await import(pathToFileURL(entry).href)
  return module.default ?? module
}

module.exports = { compileStyle }
