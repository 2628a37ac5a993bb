// Made-up images and fonts, and what other decoders than vpt's see in them.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import zlib from 'node:zlib'
import * as fontkit from 'fontkit'
import sharp from 'sharp'
import { createRandom } from './graphs/random.mjs'
import { PAGE, ROOT, project, scratch } from './index.mjs'

export { sharp }

export const SMALLEST = ['--main-budget', '0']
export const bytesOf = (dir, file) => fs.readFileSync(path.join(dir, file))
export const fontFile = extension => bytesOf(ROOT, `node_modules/font-awesome/fonts/fontawesome-webfont.${extension}`)
export const dataUrl = (type, file) => `data:${type};base64,${file.toString('base64')}`
export const embeddedIn = text => [...text.matchAll(/base64,([\w+/=]+)/g)].map(([, digits]) => Buffer.from(digits, 'base64'))

/** An app whose first page shows each of `images`. */
export const gallery = (images, more) => project({ 'app.js': 'App({})', [`${PAGE}.wxml`]: Object.keys(images).map(name => `<image src="/${name}"/>`).join(''), ...images, ...more })

export function withConfig(settings) {
  const file = scratch('vpt.config.json')
  fs.writeFileSync(file, JSON.stringify(settings))
  return ['--config', file]
}

/** Soft waves with a little grain. `alphaAt` gives it a fourth channel. */
export function photo(seed, width, height, alphaAt) {
  const random = createRandom(seed), channels = alphaAt ? 4 : 3, data = Buffer.alloc(width * height * channels)
  for (let at = 0; at < width * height; at++) {
    const x = at % width, y = Math.floor(at / width)
    const shade = channel => 128 + 70 * Math.sin(x / (23 + 9 * channel) + seed) + 45 * Math.cos(y / (31 - 6 * channel)) + random.below(5)
    data.set([shade(0), shade(1), shade(2), alphaAt?.(x, y)].slice(0, channels), at * channels)
  }
  return { width, height, channels, data }
}

const numbers = (...values) => Buffer.from(new Uint32Array(values).buffer).swap32()
export const gamma = value => ['gAMA', numbers(value)]

function chunk([name, data]) {
  const body = Buffer.concat([Buffer.from(name), data])
  // The trailer of a gzip stream has the same checksum.
  return Buffer.concat([numbers(data.length), body, numbers(zlib.gzipSync(body, { level: 0 }).subarray(-8).readUInt32LE())])
}

function stored({ width, height, channels, data }) {
  const rows = Array.from({ length: height }, (_, y) => [Buffer.alloc(1), data.subarray(y * width * channels, (y + 1) * width * channels)])
  return zlib.deflateSync(Buffer.concat(rows.flat()), { level: 0 })
}

const header = ({ width, height, channels }) => ['IHDR', Buffer.concat([numbers(width, height), Buffer.from([8, channels === 4 ? 6 : 2, 0, 0, 0])])]
const pngOf = chunks => Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...[...chunks, ['IEND', Buffer.alloc(0)]].map(chunk)])

/** Not compressed at all. Each of `chunks` is [name, data]. */
export const png = (picture, ...chunks) => pngOf([header(picture), ...chunks, ['IDAT', stored(picture)]])

/** A PNG that claims to be `side` pixels wide and high. */
export const claiming = side => pngOf([header({ width: side, height: side, channels: 3 }), ['IDAT', zlib.deflateSync(Buffer.alloc(1 << 20))]])

export function animation([first, ...others]) {
  const control = (number, { width, height }) => ['fcTL', Buffer.concat([numbers(number, width, height, 0, 0), Buffer.from([0, 1 + number, 0, 10, 0, 0])])]
  const later = others.flatMap((frame, at) => [control(2 * at + 1, frame), ['fdAT', Buffer.concat([numbers(2 * at + 2), stored(frame)])]])
  return pngOf([header(first), ['acTL', numbers(others.length + 1, 0)], control(0, first), ['IDAT', stored(first)], ...later])
}

export function chunksOf(file) {
  const chunks = []
  for (let at = 8; at < file.length; at += 12 + file.readUInt32BE(at)) chunks.push([file.toString('latin1', at + 4, at + 8), file.subarray(at + 8, at + 8 + file.readUInt32BE(at))])
  return chunks
}

/** Baseline, with the standard Huffman tables. */
export const jpeg = ({ data, ...raw }, prepare = encoder => encoder) => prepare(sharp(data, { raw })).jpeg({ quality: 95, optimiseCoding: false }).toBuffer()

export const pixelsOf = file => sharp(file, { ignoreIcc: true }).toColourspace('srgb').ensureAlpha().raw().toBuffer()

export async function looksOf(file) {
  const { format, width, height, icc, orientation = 1 } = await sharp(file).metadata()
  return { format, width, height, icc, orientation }
}

export async function assertSamePicture(before, after, name) {
  assert.deepEqual(await looksOf(after), await looksOf(before), name)
  assert.ok((await pixelsOf(after)).equals(await pixelsOf(before)), `${name} has other pixels`)
}

/** The outline and the width of each character of `font`. */
export function glyphsOf(font) {
  const parsed = fontkit.create(font)
  const drawn = parsed.characterSet.map(code => [code, parsed.glyphForCodePoint(code)]).filter(([, glyph]) => glyph.id !== 0)
  return new Map(drawn.map(([code, glyph]) => [code, `${glyph.advanceWidth} ${glyph.path.toSVG()}`]))
}
