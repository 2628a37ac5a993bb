// The results as Markdown.
const percent = share => `${(share * 100).toFixed(1)}%`
const number = n => n.toLocaleString('en-US')
const times = ratio => (ratio ? `${ratio.toFixed(2)}×` : '–')
const outcomes = ({ right, loud, silent }) => `${right.length} / ${loud.length} / ${silent.length}`

/** `columns` is { heading: row => cell }. */
function table(columns, rows) {
  const headings = Object.keys(columns)
  const lines = [headings, headings.map((_, i) => (i ? '---:' : '---')), ...rows.map(row => Object.values(columns).map(cell => cell(row)))]
  return lines.map(cells => `| ${cells.join(' | ')} |`).join('\n')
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
