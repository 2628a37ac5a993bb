// The input in a form that the host runs, made without vpt.
import { transformSync } from 'esbuild'

const AS_COMMONJS = { format: 'cjs', charset: 'utf8', supported: { 'dynamic-import': false } }

/** Each ES module becomes CommonJS, alone and at its own path, as the tools' transpiler would have it. */
export function runnable({ files, modules }) {
  return { ...files, ...Object.fromEntries([...modules].map(file => [file, transformSync(files[file], AS_COMMONJS).code])) }
}
