// Writes the npm tarballs of vpt and of one platform's binary.
//   node npm/pack.mjs [--binary FILE] [--platform linux-x64] [--out target/npm]
// With no --binary, it builds the release binary for this machine.
import { execFileSync, execSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseArgs } from 'node:util'

const ROOT = fileURLToPath(new URL('..', import.meta.url))
const THIN = path.join(ROOT, 'npm', 'vpt')

/** @param {string} file */
const readJson = file => JSON.parse(fs.readFileSync(path.join(THIN, file), 'utf8'))

const { values } = parseArgs({
  options: { binary: { type: 'string' }, platform: { type: 'string' }, out: { type: 'string' } },
})
const { platform = `${process.platform}-${process.arch}`, out = path.join(ROOT, 'target', 'npm') } = values
/** @type {string[]} */
const platforms = readJson('platforms.json')
if (!platforms.includes(platform)) throw new Error(`${platform} is not one of ${platforms.join(', ')}`)
const [system, cpu] = platform.split('-')
const executable = system === 'win32' ? 'vpt.exe' : 'vpt'

/** @param {string[]} args */
const cargo = (...args) =>
  execFileSync('cargo', args, { cwd: ROOT, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] })
const { packages, target_directory } = JSON.parse(cargo('metadata', '--no-deps', '--format-version', '1'))
const { version } = packages[0]
if (!values.binary) cargo('build', '--release', '--locked')
const binary = values.binary ?? path.join(target_directory, 'release', executable)

/**
 * @param {object} manifest
 * @param {(dir: string) => void} fill
 */
function pack(manifest, fill) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'vpt-pack-'))
  fill(dir)
  fs.copyFileSync(path.join(ROOT, 'LICENSE'), path.join(dir, 'LICENSE'))
  fs.writeFileSync(path.join(dir, 'package.json'), JSON.stringify({ ...manifest, version }, null, 2))
  // Through a shell, since npm is a script on Windows.
  const tarball = execSync('npm pack --silent', { cwd: dir, encoding: 'utf8' }).trim()
  fs.mkdirSync(out, { recursive: true })
  fs.copyFileSync(path.join(dir, tarball), path.join(out, tarball))
  fs.rmSync(dir, { recursive: true })
  console.log(path.join(out, tarball))
}

const thin = readJson('package.json')
const binaries = Object.fromEntries(platforms.map(name => [`@vpt/${name}`, version]))
pack({ ...thin, optionalDependencies: { ...thin.optionalDependencies, ...binaries } }, dir => {
  fs.cpSync(THIN, dir, { recursive: true })
  fs.copyFileSync(path.join(ROOT, 'README.md'), path.join(dir, 'README.md'))
})
pack(
  {
    name: `@vpt/${platform}`,
    description: `The ${platform} binary of vpt`,
    license: thin.license,
    os: [system],
    cpu: [cpu],
    preferUnplugged: true,
  },
  dir => {
    fs.cpSync(binary, path.join(dir, 'bin', executable), { dereference: true })
    fs.chmodSync(path.join(dir, 'bin', executable), 0o755)
  },
)
