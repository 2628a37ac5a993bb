// vpt writes these out.
declare const NAMES: string[]
/** The directory in which each library has an entry, named by its number. */
declare const ENTRIES: string
declare const TABLE: Record<'importLater' | 'download', (id: string) => Promise<unknown>>
declare const LOADER: LibraryApi
declare const FAILURE_HANDLER: () => ((failure: { library: string; error: unknown }) => unknown) | undefined

declare const exports: object
declare let Page: (options: any) => any
declare let Behavior: (options: any) => any
declare const getCurrentPages: () => HostPage[]

interface LibraryApi {
  /** The views of a library that has arrived: what `require` gives, and what each kind of `import` reads. */
  [library: number]: unknown[]
  /** Throws if it has not. */
  get: (library: number) => unknown[]
  /** Calls `taker` once it has. If that is not now, returns a function for each use to call first. */
  take: (library: number, taker: (views: unknown[]) => void) => (() => void) | void
  takers: [library: number, take: () => void][]
  /** The user is asked to try again only while it `isWanted`. */
  wait: (libraries: number[], isWanted?: () => unknown) => Promise<void>
  /** Makes an async function wait that a transpiler has made a plain one. */
  after: (libraries: number[], run: Function) => Function
  /** The next page that is registered waits for `libraries`, and downloads those `ahead` once it is ready. */
  gate: (libraries: number[] | 0, ahead?: number[]) => void
  start: (page: HostPage, gate: Gate) => void
  /** While a page starts late, this hears of each component that has `pageLifetimes`. */
  onLate?: (component: HostPage, options: any) => unknown
}

interface Gate {
  calls: [hook: string, call: () => unknown][]
  holds: (hook: string) => boolean
  /** While its page is shown, one more than the number of calls that came before that. */
  shownAt: number
  hasStarted?: boolean
}

interface HostPage {
  setData: (data: object, onRendered?: () => void) => void
}

type Lifetimes = Record<string, (this: HostPage) => void>
type HostBehavior = Record<string, ((this: HostPage) => void) | Lifetimes>
