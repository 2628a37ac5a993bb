// Any of the host's objects may be missing: hotcode also runs in workers, in games and in Node.
declare const wx: any
declare const global: any
declare const process: any
declare const console: { log(line: string): void; error(...values: unknown[]): void }
declare function setInterval(run: () => void, milliseconds: number): any
declare function setTimeout(run: () => void, milliseconds: number): any
declare function clearTimeout(timer: any): void

interface Reporter {
  /** One for each chunk. It returns the lines of its report, if it has news. */
  chunks: (() => string[])[]
}

interface HotcodeError extends Error {
  id: number
  record?: string
}

/** The moved functions of one chunk, by block. Until they arrive, each reports a miss. */
type Table = Function[] & { bind: (values: () => unknown[]) => void }

/** A cold chunk: it puts its functions in the table, given the variables that they share with the hot chunk. */
type Factory = (table: Table, helpers: object, values: unknown[]) => void

type Installer = (table: Table, values: unknown[]) => void
