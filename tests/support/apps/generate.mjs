// Seeded apps: harmless filler, and a few hazards, each of which a careless move would break.
import assert from 'node:assert/strict'
import { createRandom } from '../graphs/random.mjs'
import { Draft } from './draft.mjs'
import { fill } from './filler.mjs'
import * as builtPaths from './hazards/built-paths.mjs'
import * as cascade from './hazards/cascade.mjs'
import * as components from './hazards/components.mjs'
import * as launchEffects from './hazards/launch-effects.mjs'
import * as loads from './hazards/loads.mjs'
import * as sentPaths from './hazards/sent-paths.mjs'
import * as upload from './hazards/upload.mjs'

/** Each is a function of the draft and of its own name, which keeps its files apart from those of others. */
export const HAZARDS = { ...sentPaths, ...builtPaths, ...launchEffects, ...components, ...cascade, ...loads, ...upload }

/** So many seeds in a row have every hazard between them. */
export const ROUND = 20

/** Hazards of one kind could hide each other, so neighbours go to different seeds. Later rounds mix them by chance too. */
function hazardsOf(seed, random) {
  return Object.keys(HAZARDS).filter((_, index) => index % ROUND === seed % ROUND || (seed > ROUND && random.chance(0.04)))
}

/** `hazards` are names, in place of those that the seed has. */
export function generateApp(seed, hazards) {
  const random = createRandom(seed), app = new Draft(random, random.pick(['commonjs', 'transpiled', 'modules', 'modules']))
  if (random.chance(0.3)) app.config.lazyCodeLoading = 'requiredComponents'
  hazards ??= hazardsOf(seed, random)
  for (const name of hazards) (HAZARDS[name] ?? assert.fail(`there is no hazard ${name}`))(app, name)
  fill(app)
  const { routes, modules, replies, query, getsPaths } = app
  return { files: app.finish(), hazards, routes, modules, replies, query, getsPaths, leavers: app.loadsAnything ? [] : app.leavers }
}
