type HotBody = (module: HostModule, exports: any, hot: HotContext | undefined, require: HostRequire) => void

interface HostRequire {
  (specifier: string, succeed?: (exports: any) => void, fail?: (error: unknown) => void): any
  async(specifier: string): Promise<any>
}

/** What the frame around a script says of it. */
interface Frame {
  path: string
  /** The module that it is a file of. vpt's own files have none. */
  id?: string
  /** Present if the host runs it to register something. A framework renders a page's `data` from its own state. */
  entry?: 'page' | 'frameworkPage' | 'reactPage' | 'component'
}

/** The newest code of one file of the output. */
interface HotFile extends Frame {
  revision: number
  body: HotBody
  require: HostRequire
  /** Whether the host has no such file, since it was added after the last restart. */
  isNew?: boolean
  /** Whether it has begun to run since it was last dropped. It may have thrown. */
  isStarted?: boolean
  module?: HostModule
  /** Whether the host has run it before. */
  isOpened?: boolean
  /** Repeats the entry's last call of Page or Component. */
  registerAgain?: () => unknown
  proxy?: BehaviorProxy
  hasRegistered?: boolean
  /** Whether the host is running it for a change that has been accepted below it, and that React has rendered. */
  isRefreshed?: boolean
  /** The instances of a page. */
  visits?: Visit[]
}

/** All that an entry needs and that has changed since the last restart. */
interface Update {
  /** That of the entry's own file. */
  revision: number
  files: [path: string, id: string | undefined, revision: number, isNew: boolean, body: HotBody][]
  /** Who loads whom, from those files upwards. */
  users: [id: string, users: string[]][]
}

/** A behavior that an entry has had from the start, and that calls the hooks of `newer` ones. */
interface BehaviorProxy {
  behavior: unknown
  /** How many behaviors there were then. */
  known: number
  newer: any[]
}

/** One opening of a page, through all its reloads. */
interface Visit {
  /** The instance that the page stack holds. */
  first: any
  latest: any
  query: unknown
  /** The first value of each key, as JSON, by the options that `latest` was made from. */
  initial: Map<string, string>
  /** Its data, from when the page was registered anew until the host has replaced it. */
  kept?: Record<string, unknown>
  /** Whether React is to know nothing of that replacement. */
  isHidden?: boolean
  /** The instance that React renders into. */
  owner: any
  /** The hooks that the replacement has yet to replay. */
  replays: Set<string>
}

/** `import.meta.hot`. */
interface HotContext {
  data: Record<string, unknown>
  accept(dependencies?: any, callback?: any): void
  dispose(callback: (data: any) => void): void
  invalidate(): void
  /** For the files that vpt makes of webpack's modules. */
  install(list: unknown, modules: Record<string, Function>): void
}

/** What one run of a module has asked for through its context. */
interface Wishes {
  context: HotContext
  /** Each has the modules that it accepts, and is told the new exports of one of them. */
  acceptors: { accepts: (id: string) => boolean; tell: (id: string, exports: unknown) => void }[]
  disposer?: (data: any) => void
}

/** Makes a registry forget a module. If it had that, it returns what runs it again and gives its exports. */
type Forgetter = (id: string) => (() => unknown) | undefined

interface HotApi {
  open(require: HostRequire, frame: Frame): HostRequire
  forgetters: Forgetter[]
  /** What the file that once exported this exports now. */
  newest(exports: any): any
}
