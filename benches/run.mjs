// Prints the benchmarks as Markdown. Progress goes to stderr.
// Usage: node benches/run.mjs [SECTION...]    It measures $VPT, or else builds the release binary.
import { execFileSync } from 'node:child_process'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const SECTIONS = ['speed', 'native', 'plugins', 'shrink', 'parts', 'scale', 'plan', 'runtime', 'threads', 'lazy', 'watch', 'hotcode']
const root = fileURLToPath(new URL('..', import.meta.url))

const asked = process.argv.slice(2)
const unknown = asked.find(name => !SECTIONS.includes(name))
if (unknown) {
  console.error(`no section "${unknown}": choose from ${SECTIONS.join(', ')}`)
  process.exit(2)
}

// The tests' helpers read $VPT as they load, so no section may be imported before this.
if (!process.env.VPT) {
  execFileSync('cargo', ['build', '--release', '--locked'], { cwd: root, stdio: ['ignore', 2, 2] })
  process.env.VPT = path.resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', 'release', 'vpt')
}

console.log(`${os.cpus()[0]?.model}, ${os.availableParallelism()} cores, ${os.type()} ${os.arch()}, Node ${process.versions.node}`)
for (const name of asked.length ? asked : SECTIONS) {
  console.error(`measuring ${name}`)
  const { default: measure } = await import(`./sections/${name}.mjs`)
  console.log(['', `## ${name}`, '', (await measure()).join('\n\n')].join('\n'))
}
