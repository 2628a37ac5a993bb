// The results as Markdown.
import { number, percent, table as markdown, times as ratio } from '../support/markdown.mjs'

const times = value => (value ? ratio(value) : '–')
const outcomes = ({ right, loud, silent }) => `${right.length} / ${loud.length} / ${silent.length}`

/** `columns` is { heading: row => cell }. */
function table(columns, rows) {
  return markdown(rows.map(row => Object.fromEntries(Object.entries(columns).map(([heading, cell]) => [heading, cell(row)]))))
}

export const workloadTable = rows => table({
  'Workload': ({ name }) => name,
  'Bytes': ({ bytes }) => number(bytes),
  '`remove` saves': ({ bytes, remove }) => percent(1 - remove.bytes / bytes),
  'Right / loud / silent': ({ remove }) => outcomes(remove.unseen),
  '`split` saves of main': ({ split }) => percent(split.saved / split.before.main),
  'Total grows': ({ split }) => percent(split.after.total / split.before.total - 1),
  'Right after download': ({ split }) => `${split.unseen.right.length} of ${Object.values(split.unseen).flat().length}`,
  'Probe CPU, JIT': ({ probes }) => times(probes?.jit),
  'Probe CPU, jitless': ({ probes }) => times(probes?.jitless),
  'Saving after an edit': ({ split, edited }) => percent(edited.saved / split.saved),
}, rows)

/** The first row is the whole build. */
export const tfjsTable = rows => table({
  'tfjs trimmed by': ({ name }) => name,
  'Bytes': ({ bytes }) => number(bytes),
  'Saves': ({ bytes }) => percent(1 - bytes / rows[0].bytes),
  'Right / loud / silent': ({ unseen }) => outcomes(unseen),
}, rows)
