// Figures as Markdown.
export const number = (n, digits = 0) => n.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits })
export const ms = (n, digits) => `${number(n, digits)} ms`
export const megabytes = (bytes, digits) => `${number(bytes / 1e6, digits)} MB`
export const times = ratio => `${number(ratio, 2)}×`
export const percent = share => `${number(share * 100, 2)}%`
export const atMost = (value, limit, show) => `at most ${show(limit)}: ${value <= limit ? 'met' : '**missed**'}`

/** Each of `rows` is { heading: cell }. */
export function table(rows) {
  const headings = Object.keys(rows[0])
  const lines = [headings, headings.map((_, i) => (i ? '---:' : '---')), ...rows.map(row => headings.map(heading => row[heading] ?? ''))]
  return lines.map(cells => `| ${cells.join(' | ')} |`).join('\n')
}
