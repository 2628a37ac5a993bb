// What `vpt verify` needs from npm. They are optional peers of any version, so that they never stand in the way of installing vpt.
'use strict'

const { failure } = require('../failure.js')
const { tr } = require('../language.js')

/** Each with the version that is tested, and how one begins that will do. */
const NEEDED = [
  ['@babel/standalone', '7.21.4', '7.'],
  ['glass-easel', '0.12.1', '0.12.'],
  ['glass-easel-miniprogram-adapter', '0.12.1', '0.12.'],
  ['glass-easel-template-compiler', '1.1.0', '1.'],
]

/** @param {string} name */
function versionOf(name) {
  try {
    return String(require(`${name}/package.json`).version)
  } catch {
    return ''
  }
}

function checkPackages() {
  const wanting = NEEDED.filter(([name, , start]) => !versionOf(name).startsWith(start))
  if (!wanting.length) return
  throw failure(
    tr('`vpt verify` needs packages that are not installed with vpt'),
    tr('run `npm install --save-dev {packages}`', { packages: wanting.map(([name, version]) => `${name}@${version}`).join(' ') }),
  )
}

module.exports = { checkPackages }
