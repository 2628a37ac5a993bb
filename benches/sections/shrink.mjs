// Exact shrinking beside the oxipng command, and a warm run beside one that shrinks nothing.
// $OXIPNG names that command, or else it is built. $PROJECTS lists more directories, as $PATH does.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { BINARY, ROOT, files, scratch, succeeds, write } from '../../tests/support/index.mjs'
import { SMALLEST, bytesOf, gallery, photo, sharp } from '../../tests/support/pictures.mjs'
import { atMost, ms, number, table, times } from '../support/markdown.mjs'
import { bestOf } from '../support/process.mjs'

const OXIPNG_VERSION = '10.2.1'
const MOST_OF_OXIPNG = 1.2
const MOST_OF_IDLE = 1.5

/** A lower budget shrinks, and this one does not, as long as the app fits. */
const IDLE = ['--main-budget', '2097152']

function oxipng() {
  if (process.env.OXIPNG) return process.env.OXIPNG
  const home = path.join(ROOT, 'target', 'oxipng')
  execFileSync('cargo', ['install', 'oxipng', '--version', OXIPNG_VERSION, '--locked', '--root', home], { stdio: ['ignore', 2, 2] })
  return path.join(home, 'bin', 'oxipng')
}

async function generated(count, side, alphaAt) {
  const encoded = seed => {
    const { data, ...raw } = photo(seed, side, side, alphaAt)
    return sharp(data, { raw }).png().toBuffer()
  }
  const images = await Promise.all(Array.from({ length: count }, (_, seed) => encoded(seed)))
  return gallery(Object.fromEntries(images.map((image, seed) => [`img/${seed}.png`, image])))
}

/** The PNG files of `project` that fit one package, in an app of their own. */
function pngsOf(project) {
  let room = 1_800_000
  const fits = image => image.toString('latin1', 1, 4) === 'PNG' && image.length < room && (room -= image.length) > 0
  const images = files(project).filter(file => file.endsWith('.png')).map(file => bytesOf(project, file)).filter(fits)
  return gallery(Object.fromEntries(images.map((image, number) => [`img/${number}.png`, image])))
}

const placing = (dir, cache, flags) => ({ command: out => ['env', `VPT_CACHE_DIR=${cache ?? `${out}-cache`}`, BINARY, 'place', dir, '--out', out, ...flags] })
const imageBytes = dir => files(dir).filter(file => file.endsWith('.png')).reduce((sum, file) => sum + fs.statSync(path.join(dir, file)).size, 0)

function besideOxipng([name, dir], peer) {
  const images = files(dir).filter(file => file.endsWith('.png')).map(file => path.join(dir, file))
  const byPeer = out => [peer, '--quiet', '--dir', out, ...images]
  const [vpt, other] = bestOf(3, [placing(dir, undefined, SMALLEST), { command: byPeer }])
  const ours = scratch(), theirs = scratch()
  succeeds(['place', dir, '--out', ours, ...SMALLEST])
  write(theirs, { '.keep': '' })
  execFileSync(peer, byPeer(theirs).slice(1))
  return {
    'Images': `${name} (${images.length})`,
    'Bytes': number(imageBytes(dir)),
    'vpt: bytes': number(imageBytes(ours)),
    'oxipng: bytes': number(imageBytes(theirs)),
    'vpt: CPU': ms(vpt.cpu),
    'oxipng: CPU': ms(other.cpu),
    'Ratio': times(vpt.cpu / other.cpu),
    'Target': atMost(vpt.cpu / other.cpu, MOST_OF_OXIPNG, times),
  }
}

function warm([name, dir]) {
  const cache = scratch()
  const [again, idle] = bestOf(7, [placing(dir, cache, SMALLEST), placing(dir, cache, IDLE)])
  return {
    'App': name,
    'Warm': ms(again.wall),
    'Shrinking nothing': ms(idle.wall),
    'Ratio': times(again.wall / idle.wall),
    'Target': atMost(again.wall / idle.wall, MOST_OF_IDLE, times),
  }
}

export default async function () {
  const given = process.env.PROJECTS?.split(path.delimiter).map(dir => [path.basename(dir), path.resolve(dir)]) ?? []
  const own = [['Icons', await generated(150, 64, (x, y) => 4 * Math.min(x, y))], ['Photographs', await generated(4, 440)]]
  const peer = oxipng()
  return [
    table([...own, ...given.map(([name, dir]) => [name, pngsOf(dir)])].map(each => besideOxipng(each, peer))),
    table([...own, ...given].map(warm)),
  ]
}
