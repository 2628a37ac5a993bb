// What the scripts of the page share. src/report/html.rs joins them.

declare const LANGUAGE: string
/** The translation of each text. Empty for English. */
declare const WORDS: Record<string, string>

/** What `vpt place --json` prints. */
interface Plan {
  limit: number
  budget: number
  totalBytes: number
  packages: PlanPackage[]
  imports: PlanImport[]
  preloads: Record<string, string[]>
  changes: PlanChange[]
  moves: { mainBefore: number, kinds: { text: string, bytes: number }[] }
  movedPages: PlanMovedPage[]
  stuckPages: { beside: string, routes: string[], bytes: number }[]
  leftOut: string[]
  divided: { path: string, dropped: { name: string, source: string | null }[] }[]
  diagnostics: PlanDiagnostic[]
  shrunk: PlanShrunk[]
  threads: { module: string; home: 'worker' | 'app' }[]
  droppedGlyphs: string[]
  /** Only in the page: each image that has lost quality, as two `data:` URLs. */
  pictures?: { path: string, before: string, after: string }[]
  largeAssets: PlanAsset[]
  unnamedAssets: PlanAsset[]
}

interface PlanChange { text: string, bytes: number, file: string | null, edits: { file: string, line: number | null }[], pages: string[] }

interface PlanMovedPage { route: string, package: string, downloadedBytes: number, preloadedBy: string[] }

interface PlanDiagnostic {
  severity: 'error' | 'warning' | 'info'
  file: string | null
  line: number | null
  message: string
  notes: string[]
  help: string | null
}

interface PlanShrunk { path: string, before: number, after: number, ways: string[], url?: string, droppedSelectors?: string[] }

interface PlanAsset { path: string, package: string, bytes: number }

interface PlanPackage {
  name: string
  root: string
  kind: 'main' | 'user' | 'pages' | 'independent' | 'workers' | 'generated'
  bytes: number
  limit: number | null
  files: PlanFile[]
}

interface PlanFile {
  path: string
  bytes: number
  input: string | null
  module: string | null
  why: string
  change: PlanChange | null
  sources: { path: string, npm: string | null, bytes: number }[]
}

interface PlanImport {
  target: string
  importers: string[]
  modules: string[]
  moduleCount: number
  packages: string[]
  neededBytes: number
  downloadedBytes: number
}

/** One node of the treemap. */
interface Tile {
  kind: 'app' | 'package' | 'chunk' | 'file' | 'npm' | 'source' | 'rest'
  /** Its path, less what its parent already says. */
  name: string
  /** In full, for the tooltip. */
  path: string
  /** What a search looks in, in lower case. */
  words: string
  bytes: number
  /** The weight of its area: its bytes, scaled down where siblings add up to more than their parent. */
  value: number
  hue: number
  children: Tile[]
  parent?: Tile
  package?: PlanPackage
  file?: PlanFile
}

interface Edges { x0: number, y0: number, x1: number, y1: number }

/** Where a tile is drawn, `depth` levels below the tile that fills the map. */
interface Box extends Edges { tile: Tile, depth: number }

/** `own` is the hue of the tile's package. `frame` is a package that the chosen import() downloads. */
type Light = 'own' | 'needed' | 'extra' | 'frame' | 'off'
type Lighting = (tile: Tile) => Light

declare const d3: {
  /** Writes the edges of each child. */
  treemapSquarify: { ratio(ratio: number): (parent: { value: number, children: (Edges & { value: number })[] }, x0: number, y0: number, x1: number, y1: number) => void }
}
