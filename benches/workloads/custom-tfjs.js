// The tfjs workload, trimmed by tfjs's own tool.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { at, bundle } from './bundle.js'

const CLI = at('node_modules/@tensorflow/tfjs/dist/tools/custom_module/cli.js')

export function bundleCustomTfjs(kernels) {
  const outputPath = at('dist', 'tfjs-custom-module')
  const config = `${outputPath}.json`
  fs.writeFileSync(config, JSON.stringify({ kernels, backends: ['cpu'], forwardModeOnly: false, outputPath }))
  execFileSync(process.execPath, [CLI, '--config', config], { stdio: 'pipe' })

  // The tool derives this export's name from its kernel, but tfjs-core calls it something else.
  const generated = path.join(outputPath, 'custom_tfjs.js')
  fs.writeFileSync(generated, fs.readFileSync(generated, 'utf8').replaceAll('realDivGradConfig', 'divGradConfig'))

  // The backend must get the trimmed core too, or it brings the whole one back.
  const aliases = new Map([['./lib/tf.js', generated], ['@tensorflow/tfjs-core', path.join(outputPath, 'custom_tfjs_core.js')]])
  const resolveId = request => aliases.get(request)
  return bundle('tfjs', { as: 'tfjs-custom', plugins: [{ name: 'custom-tfjs', resolveId }] })
}
