// The part of `async` that lies in main: it fetches libraries, and hands them to the code that vpt has rewritten.

/** Rewritten code reads the views of each library that has arrived from here, by its number. */
export const api = /** @type {LibraryApi} */ (exports)

/** The downloads under way, by library. @type {any[]} */
const downloads = []

/** Whether to try again, while the user is being asked. @type {unknown} */
let question

api.get = library => {
  if (api[library]) return api[library]
  download(library).catch(Object)
  throw Error(`vpt: ${NAMES[library]} is async, and not here yet`)
}

if (FEATURES.takers) {
  api.takers = []
  api.take = (library, taker) => {
    const takeNow = () => taker(api.get(library))
    return api[library] ? takeNow() : (api.takers.push([library, takeNow]), takeNow)
  }
}

// One after another, so that they run in the order of their imports.
api.wait = async (libraries, isWanted = () => true) => {
  for (const library of libraries) {
    while (!api[library]) {
      await download(library).catch(async (/** @type {unknown} */ error) => {
        if (!isWanted()) throw error
        const isToRetry = await (question = question || ask(error, library))
        question = 0
        if (!isToRetry) throw error
      })
    }
  }
}

if (FEATURES.lowered) {
  api.after = (libraries, run) =>
    /** @this {unknown} @param {unknown[]} args */
    function (...args) {
      const call = () => run.apply(this, args)
      return libraries.every(library => api[library]) ? call() : api.wait(libraries).then(call)
    }
}

/** @param {number} library */
const download = library => (downloads[library] = downloads[library] || attempt(library, 500))

/**
 * Tries five times, with twice the `delay` in milliseconds each time.
 * @param {number} library
 * @param {number} delay
 * @returns {Promise<unknown>}
 */
const attempt = (library, delay) =>
  TABLE.importLater(ENTRIES + library + '.js').catch(error => {
    // A failed download has a cause. An error of the library's own would only come again.
    if (delay < 5000 && error && error.cause) return new Promise(resolve => setTimeout(resolve, delay)).then(() => attempt(library, delay * 2))
    downloads[library] = 0
    throw error
  })

/**
 * @param {unknown} error
 * @param {number} library
 */
const ask = (error, library) =>
  FEATURES.handler && FAILURE_HANDLER()
    ? Promise.resolve({ library: NAMES[library], error }).then(FAILURE_HANDLER()).catch(console.error)
    : new Promise(resolve => wx.showModal({ content: '加载失败，请重试', complete: (/** @type {any} */ answer) => resolve(answer.confirm) }))
