// A game's downloads, by `wx.loadSubpackage`, and their progress.

/** By name. Each settles with the host's error, if any, and is then forgotten. @type {Map<string, Promise<unknown>>} */
const subpackageLoads = new Map()

/** The downloads since there last was none under way. @type {Transfer[]} */
let transfers = []

/** @type {Set<(progress: DownloadProgress) => void>} */
const progressListeners = new Set()

/**
 * Loads them side by side, and waits for all before it fails.
 * @param {Subpackage[]} subpackages
 */
export async function loadSubpackages(subpackages) {
  const failures = await Promise.all(subpackages.map(each => subpackageLoads.get(each[0]) || loadSubpackage(each)))
  const failure = failures.find(Boolean)
  if (failure) throw failure
}

/** @param {Subpackage} subpackage */
function loadSubpackage([name, bytes]) {
  const transfer = { bytes, share: 0, isOver: false }
  if (FEATURES.progress) transfers.push(transfer)
  const outcome = new Promise((resolve, reject) => {
    const task = wx.loadSubpackage({ name, success: resolve, fail: reject })
    if (FEATURES.progress && task) {
      task.onProgressUpdate((/** @type {any} */ update) => {
        const share = update.totalBytesWritten / update.totalBytesExpectedToWrite || update.progress / 100
        advance(transfer, share, false)
      })
    }
  }).then(
    () => {
      if (FEATURES.progress) advance(transfer, 1, true)
    },
    error => {
      subpackageLoads.delete(name)
      if (FEATURES.progress) advance(transfer, 0, true)
      return error || 'loadSubpackage:fail'
    },
  )
  subpackageLoads.set(name, outcome)
  return outcome
}

/**
 * @param {Transfer} transfer
 * @param {number} share
 * @param {boolean} isOver
 */
function advance(transfer, share, isOver) {
  if (transfer.isOver) return
  transfer.isOver = isOver
  if (share > transfer.share) transfer.share = Math.min(share, 1)
  let loadedBytes = 0
  let totalBytes = 0
  for (const each of transfers) {
    loadedBytes += Math.round(each.bytes * each.share)
    totalBytes += each.bytes
  }
  if (transfers.every(each => each.isOver)) transfers = []
  const progress = { fraction: loadedBytes / totalBytes, loadedBytes, totalBytes }
  // In a job of its own, so that a listener which throws fails no download.
  progressListeners.forEach(listener => Promise.resolve(progress).then(listener))
}

/** @param {(progress: DownloadProgress) => void} listener */
export function onProgress(listener) {
  progressListeners.add(listener)
  return () => void progressListeners.delete(listener)
}
