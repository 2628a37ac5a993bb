// Add "vpt/runtime" to `compilerOptions.types`, and have the bundler leave `vpt:runtime` external.

// It is inherited, so that Vite's own declaration may stand beside it.
interface ImportMeta extends VptImportMeta {}

interface VptImportMeta {
  /** Present only under hot reload. The code that it guards is left out of any other build. */
  readonly hot?: VptHotContext
}

interface VptHotContext {
  /** It is the same object for each version of the module. */
  readonly data: any
  /** Keeps a change of this module from its importers. */
  accept(callback?: (module: any) => void): void
  /** Keeps a change of these modules, which it imports, from this one. */
  accept(dependency: string, callback?: (module: any) => void): void
  accept(dependencies: readonly string[], callback?: (modules: any[]) => void): void
  /** `callback` is called before this version is replaced. */
  dispose(callback: (data: any) => void): void
  /** In the callback of `accept`, passes the change on to the importers after all. */
  invalidate(): void
}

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

  /**
   * Drops a module that `import()` loaded, with the dependencies that only it used. The next `import()` runs them afresh.
   * Throws for startup code, for a module that a loaded one imports statically, and for one that is still loading.
   */
  export function unload(namespace: object): void

  /** Of all the subpackages that vpt has been downloading since it last had none under way. */
  export interface DownloadProgress {
    /** From 0 to 1. */
    fraction: number
    loadedBytes: number
    totalBytes: number
  }

  /** In a game, tells `listener` as downloads advance. A Mini Program's host tells nothing. Returns a function that stops it. */
  export function onDownloadProgress(listener: (progress: DownloadProgress) => void): () => void

  export interface LoadFailure {
    /** Its path, or its npm package. */
    library: string
    error: Error
  }

  /**
   * Takes over from the dialog that vpt shows when a library of `async` cannot be loaded. `handler` gives true to try again.
   * With no handler, the dialog is back.
   */
  export function onLoadFailure(handler?: (failure: LoadFailure) => boolean | Promise<boolean>): void

  /** Tells `listener` of each miss, just after it, up to 20 times for one function. Returns a function that stops that. */
  export function onMiss(listener: (error: HotcodeError) => void): () => void
}
