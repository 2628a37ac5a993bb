// Seeded modules that are worth dividing: tables, state, effects, cycles and re-exports, in every way to import and export.
// The globals `see(label, read)` and `mark(text)` record what the app can observe.

/** Large enough that a declaration is worth a part. */
const ballast = name => `'${name}_${'x'.repeat(1100)}'`

const SYNTAXES = ['esm', 'esm', 'esm', 'object', 'properties', 'babel', 'mixed']
const KINDS = ['table', 'table', 'counter', 'function', 'function', 'function', 'arrow', 'class', 'capture', 'effect', 'method', 'flag', 'text']

/**
 * The part of a script that takes values from `modules`. `use()` gives an expression, and `head()` the statements that those need.
 * Unless `mayRequire`, it only imports. Unless `mayImport`, it only requires.
 */
export function createImporter(random, modules, { from, mayImport, mayRequire }) {
  const statements = []
  let count = 0

  function link(module, name, isLate) {
    const source = `'${from}${module.name}'`, local = `i${count++}`
    const byImport = mayImport && (!mayRequire || random.chance(0.85))
    const forms = byImport ? ['named', 'named', 'named', 'namespace'] : ['alias', 'alias', 'pattern', 'direct', ...(isLate ? ['inner'] : [])]
    const form = byImport && ['object', 'properties'].includes(module.syntax) && random.chance(0.3) ? 'default' : random.pick(forms)
    const member = random.chance(0.02) ? `[String('${name}')]` : `.${name}`
    if (form === 'direct') return `require(${source})${member}`
    if (form === 'inner') return `(function () { const own = require(${source}), { ${name}: same } = require(${source}); return same === own.${name} && same })()`
    statements.push({
      named: `import { ${name} as ${local}${random.chance(0.2) ? `, ${random.pick(module.exports).name} as i${count++}` : ''} } from ${source}`,
      namespace: `import * as ${local} from ${source}`,
      default: `import ${local} from ${source}`,
      alias: `const ${local} = require(${source})`,
      pattern: `const { ${name}: ${local}, } = require(${source})`,
    }[form])
    return ['named', 'pattern'].includes(form) ? local : local + member
  }

  return {
    /** `isLate` if it is evaluated in a function. Returns the expression and what it is. */
    use(isLate, wanted = () => true) {
      const module = random.pick(modules), exported = module && random.pick(module.exports.filter(wanted))
      return exported && { kind: exported.kind, code: link(module, exported.name, isLate) }
    },
    head: () => statements.join('\n'),
  }
}

/** An expression that does with a value what its kind is for. */
export function exercise({ kind, code }, depth = 'depth') {
  if (kind === 'class') return `new (${code})().run(${depth})`
  return ['function', 'arrow', 'method'].includes(kind) ? `${code}(${depth})` : code
}

function declare(random, { name, kind }, earlier, all, importer) {
  const local = () => random.pick(all), counter = random.pick(all.filter(other => other.kind === 'counter'))
  const values = () => Array.from({ length: random.below(3) }, () => (random.chance(0.5) && importer.use(true)) || { kind: local().kind, code: null })
    .map(value => (value.code ? value : (({ kind, name }) => ({ kind, code: name }))(local())))
  const write = () => (counter && random.chance(0.5) ? random.pick([`${counter.name}++`, `${counter.name} += 2`, `[${counter.name}] = [${counter.name} + 3]`]) : '0')
  const body = () => `depth-- > 0 ? [${[`${ballast(name)}.length`, write(), ...values().map(value => exercise(value))]}] : '${name}'`
  const before = () => (random.chance(0.5) && importer.use(false)?.code) || random.pick(earlier)?.name || 'null'
  return {
    table: () => `const ${name} = ${random.pick([text => `{ text: ${text} }`, text => `Object.freeze([${text}])`, text => `new Map([[1, ${text}]])`])(ballast(name))}`,
    counter: () => `${random.pick(['let', 'var'])} ${name} = 0`,
    flag: () => `const ${name} = true, ${name}Twin = ${ballast(name)}`,
    text: () => `const ${name} = ${ballast(name)} + ${random.pick(earlier.filter(other => other.kind === 'text'))?.name ?? 1}`,
    function: () => `function ${name}(depth) { return ${body()} }`,
    arrow: () => `const ${name} = depth => ${body()}`,
    method: () => `function ${name}(depth) { return [${random.chance(0.3) ? `this && typeof this.${local().name}` : 0}, ${body()}] }`,
    class: () => `class ${name} { run(depth) { return ${body()} } }`,
    capture: () => `const ${name} = { text: ${ballast(name)}, held: ${before()} }`,
    effect: () => `const ${name} = [mark('${name}'), ${ballast(name)}]`,
  }[kind]()
}

const EXPORTERS = {
  esm: names => `export { ${names} }`,
  object: names => `module.exports = { ${names}, }`,
  mixed: names => `module.exports = { ${names.map(name => `${name}: ${name}`)} }`,
  properties: (names, random) => names.map(name => `${random.pick(['exports', 'module.exports'])}.${name} = ${name}`).join(random.pick([', ', '\n'])),
  babel: names => names.map(name => `exports.${name} = ${name}`).join('\n'),
}

function writeModule(random, module, others, { hasOnlyImports }) {
  const { syntax, declarations, exports } = module
  const mayImport = ['esm', 'mixed'].includes(syntax)
  const importer = createImporter(random, others, { from: './', mayImport, mayRequire: !mayImport || !hasOnlyImports })
  const inline = new Set(exports.filter(({ from }) => !from && syntax === 'esm' && random.chance(0.6)).map(({ name }) => name))
  const statements = declarations.flatMap((declaration, index) => {
    const code = (inline.has(declaration.name) ? 'export ' : '') + declare(random, declaration, declarations.slice(0, index), declarations, importer)
    const value = random.chance(0.07) && (importer.use(true) || { kind: declaration.kind, code: declaration.name })
    return value ? [code, `see('${module.name} loads', () => ${exercise(value, 1)})`] : [code]
  })
  const listed = exports.filter(({ name, from }) => !from && !inline.has(name)).map(({ name }) => name)
  const forwards = exports.filter(({ from }) => from).map(({ name, from, original }) => (original ? `export { ${original} as ${name} } from './${from}'` : `export * from './${from}'`))
  const marks = `Object.defineProperty(exports, '__esModule', { value: true })\n${listed.map(name => `exports.${name} = `).join('')}void 0`
  const parts = [syntax === 'babel' ? marks : '', importer.head(), ...new Set(forwards), ...statements, listed.length ? EXPORTERS[syntax](listed, random) : '']
  return parts.filter(Boolean).join(random.pick([';\n', '\n\n// A comment.\n']))
}

/** Returns the modules, each with its `code`. */
export function generateLibrary(random, { syntaxes = SYNTAXES, hasOnlyImports = false } = {}) {
  const modules = []
  for (let index = 0, count = 3 + random.below(5); index < count; index++) {
    const name = `m${index}`, syntax = random.pick(syntaxes)
    const declarations = Array.from({ length: 2 + random.below(7) }, (_, number) => ({ name: `${name}d${number}`, kind: random.pick(KINDS) }))
    const exports = declarations.filter((_, number) => number === 0 || random.chance(0.7))
    const source = syntax === 'esm' && random.chance(0.4) && random.pick(modules)
    if (source && source.syntax === 'esm' && random.chance(0.5)) {
      exports.push(...source.exports.map(({ name, kind }) => ({ name, kind, from: source.name })))
    } else if (source) {
      const { name: original, kind } = random.pick(source.exports)
      exports.push({ name: `${name}again`, kind, from: source.name, original })
    }
    modules.push({ name, syntax, declarations, exports })
  }
  const hasCycles = random.chance(0.3)
  return modules.map((module, index) => {
    const others = hasCycles ? modules.filter(other => other !== module) : modules.slice(0, index)
    return { ...module, code: writeModule(random, module, others, { hasOnlyImports }) }
  })
}
