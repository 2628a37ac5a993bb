// Only the parts in use are imported, so the baseline is what a size-conscious app would ship.
import { BarChart, LineChart, PieChart, ScatterChart } from 'echarts/charts'
import { GridComponent, LegendComponent, MarkLineComponent, TitleComponent } from 'echarts/components'
import { init, use } from 'echarts/core'
import { SVGRenderer } from 'echarts/renderers'
import { workload } from './lib/workload.js'

use([
  BarChart, LineChart, PieChart, ScatterChart,
  GridComponent, LegendComponent, MarkLineComponent, TitleComponent, SVGRenderer,
])

const DAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun']
const SALES = [120, 200, 150, 80, 70, 110, 130]
const VISITS = [220, 182, 191, 234, 290, 330, 310]

/** Generated ids count up across charts; renumber them so that call order does not matter. */
function renumber(svg) {
  const ids = new Map()
  return svg.replace(/zr\d+(-[a-z]+-?\d+)?/g, (id) => ids.get(id) ?? ids.set(id, `id${ids.size}`).get(id))
}

function draw(option) {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: 480, height: 320 })
  chart.setOption({ animation: false, useUTC: true, ...option })
  const svg = chart.renderToSVGString()
  chart.dispose()
  return renumber(svg)
}

const weekly = ({ bar, line, ...rest }) => draw({
  title: { text: 'This week' },
  legend: {},
  xAxis: { type: 'category', data: DAYS },
  yAxis: { type: 'value' },
  series: [
    { name: 'Sales', type: 'bar', data: SALES, ...bar },
    { name: 'Visits', type: 'line', data: VISITS, ...line },
  ],
  ...rest,
})

App(workload(() => weekly({}), {
  pie: () => draw({ series: [{ type: 'pie', data: DAYS.map((name, i) => ({ name, value: SALES[i] })) }] }),
  scatter: () => draw({ xAxis: {}, yAxis: {}, series: [{ type: 'scatter', data: SALES.map((x, i) => [x, VISITS[i]]) }] }),
  timeAxis: () => draw({
    xAxis: { type: 'time' },
    yAxis: {},
    series: [{ type: 'line', data: SALES.map((y, i) => [Date.UTC(2024, 0, 1 + i), y]) }],
  }),
  logAxis: () => weekly({ yAxis: { type: 'log' } }),
  smoothArea: () => weekly({ line: { smooth: true, areaStyle: {} } }),
  markLine: () => weekly({ line: { markLine: { data: [{ type: 'average' }] } } }),
  labels: () => weekly({ bar: { label: { show: true, position: 'top', formatter: '{c} pcs' } } }),
  gradient: () => weekly({
    bar: { color: { type: 'linear', x2: 0, y2: 1, colorStops: [{ offset: 0, color: '#f00' }, { offset: 1, color: '#00f' }] } },
  }),
  negativeValue: () => weekly({ bar: { data: [120, -200, 150, 80, 70, 110, 130] } }),
  missingValue: () => weekly({ line: { data: [220, 182, null, 234, 290, 330, 310] } }),
}))
