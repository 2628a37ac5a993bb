// node compile.cjs PROJECT [DUMP]
// Compiles a project as WeChat's miniprogram-ci does before an upload, and writes the result to DUMP.
// It needs no account, and sends nothing.
const childProcess = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')

/** The compiler asks a server for optional settings. This proxy turns it away. */
async function refusingProxy() {
  const server = http.createServer((_, response) => response.writeHead(403).end())
  server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'))
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  return `http://127.0.0.1:${server.address().port}`
}

/** It works in child processes, whose CPU time counts only once they have ended. Returns the function that ends them. */
function trackWorkers() {
  const { fork } = childProcess, workers = []
  childProcess.fork = (...args) => {
    workers.push(fork(...args))
    return workers.at(-1)
  }
  return () => Promise.all(workers.map(worker => {
    // Otherwise the compiler would start another.
    worker.removeAllListeners('exit').ref()
    return worker.kill('SIGKILL') && once(worker, 'exit')
  }))
}

async function compile(projectPath, dump) {
  const proxy = await refusingProxy()
  Object.assign(process.env, { HTTPS_PROXY: proxy, NO_PROXY: '', no_proxy: '' })
  const endWorkers = trackWorkers()
  const ci = require('miniprogram-ci')
  ci.proxy(proxy)
  const project = new ci.Project({ appid: 'touristappid', type: 'miniProgram', projectPath, privateKey: 'unused', ignores: ['node_modules/**/*'] })
  project.attr = async () => ci.DefaultProjectAttr
  const files = await ci.getCompiledResult({ project, setting: { useProjectConfig: true } })
  if (!Object.keys(files).some(file => file.endsWith('app.json'))) throw new Error('the result has no app.json')
  for (const [name, contents] of dump ? Object.entries(files) : []) {
    fs.mkdirSync(path.dirname(path.join(dump, name)), { recursive: true })
    fs.writeFileSync(path.join(dump, name), contents)
  }
  await endWorkers()
}

// Its timers would keep the process alive.
compile(...process.argv.slice(2).map(dir => path.resolve(dir))).then(() => process.exit(0), error => {
  console.error(error)
  process.exit(1)
})
