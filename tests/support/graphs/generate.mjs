// Random module graphs. A graph is a function of its seed.
import { PAGE } from '../skeleton.mjs'
import { createRandom } from './random.mjs'

/** Each graph draws a subset of these; the number is the chance of drawing it. */
const FEATURES = {
  cycle: 0.6, // import cycles
  self: 0.25, // a module imports itself
  operator: 0.6, // exports written by +=, ++, ??= and the like, and by shadowed look-alikes
  pattern: 0.3, // exports written by destructuring and by for-in/of heads
  declaration: 0.5, // `export let`, `export default`, `export ... from`; otherwise only `export { ... }`
  reexport: 0.5, // named re-exports
  star: 0.3, // export *, with clashing names
  namespace: 0.5, // import * as
  hoist: 0.6, // imported functions called while modules evaluate, across cycles too
  tla: 0.45, // top-level await
  forawait: 0.15, // top-level `for await`, given tla
  throw: 0.3, // modules that throw
  nested: 0.5, // import() inside modules
  race: 0.35, // two loads started in one tick
  entry: 0.5, // static imports in app.js and the page
  tdz: 0.25, // let, const and class bindings reached before their declaration
  readonly: 0.1, // assignment to imports
  reflect: 0.15, // key order of, and writes to, namespace objects
}

// Bodies of `function write(n)`, where $ is the exported variable.
const WRITES = {
  plain: ['return $ = n', '$ = n; return $ = $ + 1'],
  operator: [
    ...['+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '>>>=', '&=', '|=', '^=', '&&=', '||=', '??='].map(op => `return $ ${op} n`),
    'return $++', 'return ++$', 'return $--', 'return --$', '$++', 'return ($)++', 'return ($) = n', 'return [$++, $++]',
    '$ = n; return $ **= 2', '$ = null; return $ ??= n', '$ = 0; return $ ||= n', '$ = "5"; return $++', '$ = 5n; const old = $++; return T.box(old)',
    'return (() => $ += n)()', 'return ((a = $ = n) => a)()', 'return new class { f = $ = n }().f',
    '{ let $ = 0; $ = n } return n', 'return ($ => ++$)(n)', 'try { throw 0 } catch ($) { $ = n }', '$ = n; var $',
  ],
  pattern: [
    'return [$] = [n]', '[, $ = n] = [0]', '[...$] = [n]', '[[$]] = [[n]]', '({ $ } = { $: n })', '({ $ = n } = {})',
    'return ({ a: $ } = { a: n }).a', '({ ...$ } = { n })', 'try { [$, [n]] = [n] } catch {}',
    'for ($ of [n, n + 1]);', 'for ($ in { a: 0 }) {}', 'for ([$] of [[n]]) return n',
  ],
}

/** Returns { features, files, steps }. The files report to a global T (see trace.mjs). */
export function generate(seed) {
  const { below, chance, pick, shuffle } = createRandom(seed)
  const features = Object.keys(FEATURES).filter(name => chance(FEATURES[name]))
  const has = name => features.includes(name)
  const times = (n, make) => Array.from({ length: n }, (_, i) => make(i))

  // Shape. Edges run from low to high numbers unless cycles are on.
  const modules = times(2 + below(7), i => ({
    i, id: `m${i}`, from: `'./m${i}.js'`, head: [], stars: [],
    tla: has('tla') && chance(0.35), throws: has('throw') && chance(0.2),
    names: [`v${i}`, `k${i}`, `write${i}`, `peek${i}`], // unique in the graph, so never ambiguous
  }))
  for (const m of modules) {
    const odds = dep => (dep.i > m.i ? 0.4 : dep === m ? 0.3 * has('self') : 0.17 * has('cycle'))
    m.deps = shuffle(modules.filter(dep => chance(odds(dep))))
    if (has('star')) m.stars = m.deps.filter(() => chance(0.4))
  }
  const closure = (m, edge) => {
    const found = new Set([m])
    for (const each of found) each[edge].forEach(next => found.add(next))
    return [...found]
  }
  const exportedBy = m => closure(m, 'stars').flatMap(each => each.names)
  const cyclic = modules.some(m => m.deps.some(dep => closure(dep, 'deps').includes(m)))
  const lexical = has('tdz') || !cyclic // only in a cycle can an importer come too early
  // When an async cycle holds two errors, V8 rejects with a member's own and the spec with the cycle root's.
  if (cyclic && modules.some(m => m.tla)) modules.filter(m => m.throws).slice(1).forEach(m => (m.throws = false))

  // Re-exports name only what exists already, so none is circular.
  for (const m of has('reexport') ? modules.toReversed() : []) {
    m.reexports = m.deps.filter(() => chance(0.6)).map(dep => {
      const name = pick(exportedBy(dep))
      return { dep, name, alias: `${name}_${m.id}${dep.id}` }
    })
    m.names.push(...m.reexports.map(({ alias }) => alias))
  }

  let mayImportUngated = !has('race')
  const files = {}
  for (const m of modules) {
    const { i, id, head } = m
    const exportList = []
    const imports = [] // { name, expression }
    const namespaces = []
    const inline = () => has('declaration') && chance(0.6)
    const exported = (name, code) => (inline() ? `export ${code}` : (exportList.push(name), code))

    for (const dep of m.deps) {
      const names = shuffle([...exportedBy(dep), 'default']).slice(0, below(5))
      const local = name => `${dep.id}_${name}`
      if (has('namespace') && chance(0.5)) {
        head.push(`import * as ${local('ns')} from ${dep.from};`)
        namespaces.push(local('ns'))
        imports.push(...[...names, 'clash'].map(name => ({ name, expression: `${local('ns')}.${name}` })))
      } else {
        head.push(names.length ? `import { ${names.map(name => `${name} as ${local(name)}`).join(', ')} } from ${dep.from};` : `import ${dep.from};`)
        imports.push(...names.map(name => ({ name, expression: local(name) })))
      }
    }
    for (const dep of m.stars) head.push(`export * from ${dep.from};`)
    for (const { dep, name, alias } of m.reexports ?? []) {
      if (inline()) head.push(`export { ${name} as ${alias} } from ${dep.from};`)
      else head.push(`import { ${name} as ${alias} } from ${dep.from};`), exportList.push(alias)
    }
    if (has('namespace') && has('declaration') && m.deps.length && chance(0.3)) head.push(`export * as all${i} from ${pick(m.deps).from};`)

    const observe = (kind, expression) => `T.observe('${kind} ${id}', ${JSON.stringify(expression)}, () => ${expression});`
    const readAll = imports.map(({ expression }) => observe('read', expression)).join(' ')
    const functions = imports.filter(({ name }) => /^(write|peek)/.test(name))
    const gate = () => `T.gate('${id}')`
    const load = () => `import(${pick(modules).from})`
    let mayWrite = has('tdz') || !lexical // otherwise only after the declaration
    const actions = [
      () => readAll,
      () => (mayWrite ? observe('write', `write${i}(${1 + below(9)})`) : ''),
      has('hoist') && functions.length && (() => observe('call', `${pick(functions).expression}(${1 + below(9)})`)),
      has('readonly') && imports.length && (() => observe('readonly', `${pick(imports).expression} = 0`)),
      has('reflect') && namespaces.length && (() => observe('reflect', pick([
        'Object.getOwnPropertyNames($)', 'Object.isExtensible($)', '"default" in $', 'Reflect.set($, "extra", 1)', '$[Symbol.toStringTag]',
      ]).replace('$', pick(namespaces)))),
    ].filter(Boolean)
    const act = () => times(below(3), () => pick(actions)())

    const body = [`T.log('start ${id}');`, `T.modules.${id} = { write: write${i}, peek: peek${i} };`, ...act()]
    const declarations = [
      exported(`v${i}`, `${lexical ? pick(['let', 'var']) : 'var'} v${i} = ${10 * (i + 1)};`),
      exported(`k${i}`, pick(lexical ? [`const k${i} = 'k${i}';`, `class k${i} {}`, `const { k${i} } = { k${i}: ${i} };`] : [`var k${i} = 'k${i}';`])),
    ]
    // V8 departs from the spec on an ambiguity two `export *` deep, so clashes stay one deep.
    const starredBy = dep => modules.filter(each => each.stars.includes(dep))
    if (has('star') && chance(0.6) && !starredBy(m).flatMap(starredBy).length) declarations.push(exported('clash', `var clash = '${id}';`))
    if (inline()) declarations.push(`export default ${lexical && chance(0.5) ? `'default ${id}';` : 'function () {}'}`)
    else exportList.push(`${pick([`v${i}`, `peek${i}`])} as default`)
    if (m.tla) {
      const awaits = [
        () => `await ${gate()};`,
        has('forawait') && (() => `for await (const _ of [${gate()}]);`),
        has('nested') && (() => `await ${gate()}; T.show('awaited ${id}', await ${load()}.finally(() => ${gate()}));`),
      ].filter(Boolean)
      declarations.push(...times(1 + below(2), () => `${pick(awaits)()} T.log('resume ${id}');`))
    }
    for (const declaration of shuffle(declarations)) {
      mayWrite ||= declaration === declarations[0]
      body.push(declaration, ...act())
    }
    if (has('nested') && chance(0.3)) {
      const ungated = mayImportUngated && !m.tla && chance(0.5)
      if (ungated) mayImportUngated = false
      body.push(`T.watch('${id}', ${ungated ? load() : `${gate()}.then(() => ${load()})`});`)
    }
    // An async module throws only after a gate, or its failure would race with other loads.
    body.push(m.throws ? `if (T) throw T.error('${id}');` : '', `T.log('end ${id}');`)

    const write = pick(WRITES[pick(['plain', ...['operator', 'pattern'].filter(has)])]).replaceAll('$', `v${i}`)
    body.push(
      exported(`write${i}`, `function write${i}(n) { ${write} }`),
      exported(`peek${i}`, `function peek${i}() { ${readAll} return v${i} }`),
    )
    files[`${id}.js`] = [...head, ...body, `export { ${exportList.join(', ')} };`, ''].filter(Boolean).join('\n') + '\n'
  }

  // Entries must register synchronously, so nothing they reach statically may await.
  const entryImports = (prefix, allowed) => modules
    .filter(m => has('entry') && chance(0.3) && closure(m, 'deps').every(each => !each.tla && allowed(each)))
    .map(m => `import { v${m.i} } from '${prefix}${m.id}.js';\nT.observe('read entry', 'v${m.i}', () => v${m.i});\n`).join('')
  files['app.js'] = `${entryImports('./', m => !m.throws)}T.load = { ${modules.map(m => `${m.id}: () => import(${m.from})`).join(', ')} };\nApp({});\n`
  files[`${PAGE}.js`] = `${entryImports('../../', () => true)}T.log('start page');\nPage({});\n`

  // A step is the list of things to load in one tick.
  const steps = shuffle([['page'], ...times(1 + below(4), () => Array(1 + chance(0.2)).fill(pick(modules).id))])
  if (chance(0.6)) steps.unshift(['m0'])
  if (has('race')) steps[below(2)].splice(1, 1, pick(modules).id)
  return { features, files, steps }
}
