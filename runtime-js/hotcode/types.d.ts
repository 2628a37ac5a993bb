// Any of the host's objects may be missing: hotcode also runs in workers, in games and in Node.
declare const wx: any
declare const global: any
declare const process: any
declare const console: { log(line: string): void; error(...values: unknown[]): void }
declare function setInterval(run: () => void, milliseconds: number): any
declare function setTimeout(run: (...args: any[]) => void, milliseconds?: number, ...args: unknown[]): any
declare function clearTimeout(timer: any): void

interface Reporter {
  /** One for each chunk. It returns the lines of its report, if it has news. */
  chunks: (() => string[])[]
}

interface HotcodeError extends Error {
  id: number
  record?: string
}

/** The moved functions of one home, by block: of a chunk, or of one run of a function that holds many. */
interface Table {
  [block: number]: (...args: any[]) => unknown
  /** Puts them in. It is absent until the home can hand its variables over. */
  fill?: () => void
  /** Hands over the variables of the chunk. */
  bind(values: () => unknown[]): void
  /** Makes the table for a run of the function `block`. */
  nest(block: number, values: () => unknown[]): Table
  /** What a cold async function awaits first. It is absent once the cold code has arrived. */
  wait?: (block: number) => Promise<void>
  /** Calls a cold event handler, now or after the download. */
  defer(block: number, args: unknown[]): unknown
}

/** Cold code that is downloaded together. */
interface Group {
  download(): Promise<unknown>
  /** The first download waits for a timer, so that it never delays startup. So does a retry. */
  timer: ReturnType<typeof setTimeout>
  loading?: Promise<void>
  /** For each chunk, what fills its table. It is absent until the code has arrived. */
  cold?: ((table: Table, values: unknown[]) => void)[]
}

/** The cold part of a chunk. It puts its functions in the table, given the variables that they share with the rest. */
type Part = (table: Table, helpers: object, values: unknown[]) => void
