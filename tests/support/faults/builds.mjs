// Two builds of one app. Placing either rewrites, adds, moves and removes files.
import { bulk } from '../hotcode.mjs'

export const build = name => ({
  'app.js': `import { shared } from './common/shared.js'
    App({ shared, load: () => import('./lazy/${name}.js'), more: () => import('./lazy/same.js'), cold() { return ${bulk(name)} } })`,
  'common/shared.js': `export const shared = 'SHARED'`,
  [`lazy/${name}.js`]: `export const mark = '${name}'`,
  'lazy/same.js': `export const mark = 'SAME'`,
  'logo.png': 'PNG',
})
