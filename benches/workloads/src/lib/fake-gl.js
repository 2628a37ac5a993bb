// A WebGL 1 context that draws nothing and records every call with its arguments.
import { digest } from './digest.js'

const GL_TYPES = {
  float: 0x1406, int: 0x1404, bool: 0x8b56,
  vec2: 0x8b50, vec3: 0x8b51, vec4: 0x8b52,
  mat3: 0x8b5b, mat4: 0x8b5c,
  sampler2D: 0x8b5e, samplerCube: 0x8b60,
}
const PARAMETERS = {
  0x1f02: 'WebGL 1.0', // VERSION
  0x0ba2: [0, 0, 320, 240], // VIEWPORT
  0x0c10: [0, 0, 320, 240], // SCISSOR_BOX
  0x0d33: 4096, // MAX_TEXTURE_SIZE
  0x851c: 4096, // MAX_CUBE_MAP_TEXTURE_SIZE
  0x8dfb: 1024, // MAX_VERTEX_UNIFORM_VECTORS
  0x8dfd: 1024, // MAX_FRAGMENT_UNIFORM_VECTORS
}
const DEFAULT_LIMIT = 16
const ACTIVE_UNIFORMS = 0x8b86
const ACTIVE_ATTRIBUTES = 0x8b89
const EXTENSIONS = ['ANGLE_instanced_arrays', 'OES_element_index_uint', 'OES_standard_derivatives']

/** Drops the inactive arms of #if, #ifdef, #ifndef, #elif and #else. */
function preprocess(source) {
  const defines = new Map()
  const frames = []
  const kept = []
  for (const line of source.split('\n')) {
    const [, directive, rest] = /^\s*#\s*(\w+)\s*(.*)/.exec(line) ?? []
    const top = frames[frames.length - 1]
    if (directive === 'if' || directive === 'ifdef' || directive === 'ifndef') {
      const on = directive === 'if' ? holds(rest, defines) : defines.has(rest.trim()) === (directive === 'ifdef')
      frames.push({ on, taken: on })
    } else if (directive === 'elif' || directive === 'else') {
      top.on = !top.taken && (directive === 'else' || holds(rest, defines))
      top.taken = top.taken || top.on
    } else if (directive === 'endif') {
      frames.pop()
    } else if (frames.every((frame) => frame.on)) {
      if (directive === 'define') defines.set(...(/^(\w+)\s*(.*)/.exec(rest).slice(1)))
      else kept.push(line)
    }
  }
  return kept.join('\n')
}

/** Evaluates a preprocessor condition by folding it from the innermost parentheses outwards. */
function holds(condition, defines) {
  const atom = (text) => {
    const [, not, left, op, right] = /^(!?)(\d*)(==|>|<)?(\d*)/.exec(text)
    const value = op === '>' ? +left > +right : op === '<' ? +left < +right : op ? +left === +right : +left > 0
    return not ? !value : value
  }
  const flat = (text) => +text.split('||').some((term) => term.split('&&').every(atom))
  let text = condition
    .replace(/defined\s*(?:\(\s*(\w+)\s*\)|(\w+))/g, (_, a, b) => +defines.has(a ?? b))
    .replace(/[A-Za-z_]\w*/g, (name) => parseInt(defines.get(name)) || 0)
    .replace(/\s/g, '')
  while (/\([^()]*\)/.test(text)) text = text.replace(/\(([^()]*)\)/, (_, inner) => flat(inner))
  return flat(text) === 1
}

/** The uniforms or attributes that GLSL declares, named as a driver would name them. */
function declared(qualifier, source) {
  const structs = new Map()
  for (const [, name, body] of source.matchAll(/struct\s+(\w+)\s*\{([^}]*)\}/g)) {
    structs.set(name, [...body.matchAll(/(\w+)\s+(\w+)\s*;/g)])
  }
  const found = new Map()
  const pattern = new RegExp(`${qualifier}\\s+(?:\\w+p\\s+)?(\\w+)\\s+(\\w+)\\s*(?:\\[\\s*(\\d+)\\s*\\])?\\s*;`, 'g')
  for (const [, type, name, length] of source.matchAll(pattern)) {
    if (!structs.has(type)) {
      found.set(length ? `${name}[0]` : name, { type: GL_TYPES[type], size: +length || 1 })
      continue
    }
    for (let i = 0; i < (+length || 1); i++) {
      for (const [, fieldType, field] of structs.get(type)) {
        found.set(`${name}${length ? `[${i}]` : ''}.${field}`, { type: GL_TYPES[fieldType], size: 1 })
      }
    }
  }
  return [...found].map(([name, info]) => ({ name, ...info }))
}

function show(value) {
  if (typeof value === 'number') return String(Math.round(value * 1e4) / 1e4)
  if (typeof value === 'string') return value.length > 64 ? digest(value) : value
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return digest(Array.from(value, show).join())
  return value?.label ?? String(value)
}

export function createFakeGl() {
  const calls = []
  const recording = (answers, fallback) =>
    new Proxy({}, {
      get(cache, name) {
        if (typeof name !== 'string' || /^[A-Z]/.test(name)) return name
        return (cache[name] ||= (...args) => {
          calls.push(`${name}(${args.map(show).join()})`)
          return (answers[name] ?? fallback)(...args)
        })
      },
    })
  const handle = () => ({ label: `#${calls.length}`, shaders: [] })
  const gl = recording({
    getParameter: (name) => PARAMETERS[name] ?? DEFAULT_LIMIT,
    getExtension: (name) => (EXTENSIONS.includes(name) ? recording({}, handle) : null),
    getContextAttributes: () => ({ alpha: false }),
    getShaderPrecisionFormat: () => ({ precision: 23, rangeMin: 127, rangeMax: 127 }),
    getShaderParameter: () => true,
    getShaderInfoLog: () => '',
    getProgramInfoLog: () => '',
    shaderSource: (shader, source) => void (shader.source = preprocess(source)),
    attachShader: (program, shader) => void program.shaders.push(shader),
    linkProgram(program) {
      const source = program.shaders.map((shader) => shader.source).join('\n')
      program[ACTIVE_UNIFORMS] = declared('uniform', source)
      program[ACTIVE_ATTRIBUTES] = declared('attribute', source)
    },
    getProgramParameter: (program, name) => program[name]?.length ?? true,
    getActiveUniform: (program, i) => program[ACTIVE_UNIFORMS][i],
    getActiveAttrib: (program, i) => program[ACTIVE_ATTRIBUTES][i],
    getUniformLocation: (program, name) => ({ label: name }),
    getAttribLocation: (program, name) => program[ACTIVE_ATTRIBUTES].findIndex((a) => a.name === name),
  }, handle)
  const canvas = { width: 320, height: 240, style: {}, addEventListener() {}, removeEventListener() {} }
  return { gl, canvas, calls }
}
