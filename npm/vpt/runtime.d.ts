// Add "vpt/runtime" to `compilerOptions.types`, and have the bundler leave `vpt:runtime` external.

declare module 'vpt:runtime' {
  /** Logged and thrown by a moved function that is called before it has been downloaded. */
  export interface HotcodeError extends Error {
    name: 'HotcodeError'
    /** For `vpt hotcode explain`. */
    id: number
    /** A line for `vpt hotcode collect`, which keeps that function in the main package from then on. */
    record: string
  }

  /**
   * Resolves when the code that `vpt hotcode split` moved has arrived, and at once in a build that was not split.
   * Rejects if the download fails; the next call tries again.
   */
  export function ready(): Promise<void>

  /** Tells `listener` of each miss, just after it. Returns a function that stops that. */
  export function onMiss(listener: (error: HotcodeError) => void): () => void
}
