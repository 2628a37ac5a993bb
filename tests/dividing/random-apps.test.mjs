// Seeded apps do the same with their modules divided. Those of webpack 4 are with uni-app's tests, which install it.
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, place, project, projectFile, scratch } from '../support/index.mjs'
import { generateApp } from '../support/parts/apps.mjs'
import { SEEDS, assertSame, builtBy } from '../support/parts/compare.mjs'

test("modules that are written for the tools' transpiler", async () => {
  await assertSame(SEEDS.map(seed => project({ ...generateApp(seed), ...projectFile({ es6: true, minified: seed % 2 === 0 }) })))
})

test('exact ES modules, with CommonJS among them', async () => {
  const config = scratch('vpt.config.json')
  fs.writeFileSync(config, JSON.stringify({ keepInMain: ['lib'] }))
  const apps = SEEDS.map(seed => project(generateApp(seed, { syntaxes: ['esm', 'esm', 'esm', 'object'], hasOnlyImports: true })))
  await assertSame(apps, dir => place(dir, '--config', config))
})

test('builds by webpack 5', () => assertSame(builtBy(path.join(ROOT, 'node_modules/webpack'))))
