import { digest } from './digest.js'

/**
 * Builds the argument of App(). Every scenario returns (a promise of) a string or bytes.
 *
 *   train()       digest of the training scenario
 *   unseen()      one "name=digest" line per scenario that training never runs
 *   unseen(name)  that line alone
 */
export function workload(train, unseen) {
  return {
    async train() {
      return digest(await train())
    },
    async unseen(only) {
      const lines = []
      for (const name of only ? [only] : Object.keys(unseen)) {
        lines.push(`${name}=${digest(await unseen[name]())}`)
      }
      return lines.join('\n')
    },
  }
}
