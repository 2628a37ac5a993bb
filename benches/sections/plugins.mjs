// What each framework's plugin adds to a production build, beside the same build without it.
import { sample } from '../../tests/support/frameworks.mjs'
import { ROOT, read, write } from '../../tests/support/index.mjs'
import { MPX, UNI, UNI_VUE2, taroWith } from '../../tests/support/samples.mjs'
import { ms, table, times } from '../support/markdown.mjs'
import { bestOf } from '../support/process.mjs'

const SAMPLES = { 'uni-app, Vue 3': UNI, 'uni-app, Vue 2': UNI_VUE2, 'Taro, webpack': taroWith('webpack5'), 'Taro, Vite': taroWith('vite'), 'Mpx': MPX }

// Imported statically, since without the plugin some frameworks leave out what import() loads, and so have less to build.
const SIZES = {
  'Small': { 'src/work.js': 'export const work = () => 1' },
  'With three.js': { 'src/work.js': `import * as three from './three.js'\nexport const work = name => three[name]`, 'src/three.js': read(ROOT, 'node_modules/three/build/three.module.js') },
}

function ratioFor({ name, env = {}, build }, files) {
  const { dir } = sample(name), variables = Object.entries(env).map(pair => pair.join('='))
  write(dir, files)
  // Taro on Vite cannot build an independent subpackage by itself.
  if (name === 'taro') write(dir, { 'src/app.config.js': read(dir, 'src/app.config.js').replace(/.*independent.*/, '') })
  const building = setting => ({ command: () => ['env', ...variables, setting, process.execPath, ...build], cwd: dir })
  const [stock, withPlugin] = bestOf(3, [building('STOCK=1'), building('OPTIONS={}')])
  return `${ms(stock.cpu)} → ${ms(withPlugin.cpu)}: ${times(withPlugin.cpu / stock.cpu)}`
}

export default function () {
  const row = ([framework, settings]) => ({ 'Build': framework, ...Object.fromEntries(Object.entries(SIZES).map(([size, files]) => [size, ratioFor(settings, files)])) })
  return ['CPU time without and with the plugin, best of 3.', table(Object.entries(SAMPLES).map(row))]
}
