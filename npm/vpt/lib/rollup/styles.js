// Compiles the Less or Sass of a page or component, with the project's own compiler.
'use strict'

const fs = require('node:fs')
const { createRequire } = require('node:module')
const path = require('node:path')
const { fileURLToPath, pathToFileURL } = require('node:url')
const { failure } = require('../failure.js')
const { tr } = require('../language.js')

/**
 * @param {string} file
 * @param {string} root
 * @param {object | undefined} viteConfig With it, Vite's aliases, options and PostCSS apply.
 * @returns {Promise<{ css: string, imported: string[] }>}
 */
async function compileStyle(file, root, viteConfig) {
  /** @param {string} request */
  function locate(request) {
    try {
      return createRequire(path.join(root, 'package.json')).resolve(request)
    } catch {
      throw failure(tr('nothing can compile {file}', { file }), tr('run `npm install --save-dev {packages}`', { packages: request.split('/')[0] }))
    }
  }

  const text = fs.readFileSync(file, 'utf8')
  if (viteConfig) {
    // Required by its name, Vite 5 prints that its CommonJS build is deprecated.
    const vite = await load(path.join(locate('vite/package.json'), '../dist/node/index.js'))
    const { code, deps = [] } = await vite.preprocessCSS(text, file, viteConfig)
    return { css: code, imported: [...deps] }
  }
  if (file.endsWith('.less')) {
    const less = await load(locate('less'))
    const { css, imports } = await less.render(text, { filename: file })
    return { css, imported: imports }
  }
  const sass = await load(locate('sass'))
  const { css, loadedUrls } = sass.compile(file, { charset: false })
  return { css, imported: loadedUrls.map((/** @type {URL} */ url) => fileURLToPath(url)) }
}

/** @param {string} entry */
async function load(entry) {
  const module = await import(pathToFileURL(entry).href)
  return module.default ?? module
}

module.exports = { compileStyle }
