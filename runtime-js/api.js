// `vpt:runtime`, as `place` supplies it. In a split build, hotcode/split.js stands in front of it.

/** Nothing was split off, so all the code is here. */
export function ready() {
  return Promise.resolve()
}

/** Nor can there be a miss. */
export function onMiss() {
  return () => {}
}

/** @param {unknown} namespace */
export function unload(namespace) {
  // vpt gives this one module a way into the registry.
  const meta = /** @type {any} */ (import.meta)
  meta.unload(namespace)
}

/** @param {(failure: { library: string, error: unknown }) => unknown} [handler] */
export function onLoadFailure(handler) {
  // The loader of `async` looks for it here.
  Object.assign(onLoadFailure, { handler })
}

/** @param {(progress: DownloadProgress) => void} listener */
export function onDownloadProgress(listener) {
  // Only a game's host tells of progress.
  const { onProgress } = /** @type {any} */ (import.meta)
  return onProgress ? onProgress(listener) : () => {}
}
