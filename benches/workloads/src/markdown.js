import hljs from 'highlight.js/lib/core'
import css from 'highlight.js/lib/languages/css'
import javascript from 'highlight.js/lib/languages/javascript'
import python from 'highlight.js/lib/languages/python'
import xml from 'highlight.js/lib/languages/xml'
import MarkdownIt from 'markdown-it'
import { workload } from './lib/workload.js'

for (const [name, grammar] of Object.entries({ css, javascript, python, xml })) hljs.registerLanguage(name, grammar)

const highlight = (code, language) => (language ? hljs.highlight(code, { language }) : hljs.highlightAuto(code)).value
const render = (text, options) => new MarkdownIt({ highlight, ...options }).render(text)
const fence = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`

const ARTICLE = `# Release notes

Some *emphasis*, some **strong text**, \`inline code\` and a [link](https://example.com/notes).

## Changes

- faster start
- smaller package
  - nested item

> A quotation
> on two lines.

${fence('javascript', 'export async function load(id) {\n  // cached\n  return cache[id] ?? (await get(`/item/${id}`, 3));\n}')}
`

App(workload(() => render(ARTICLE.repeat(10)), {
  table: () => render('| a | b |\n|---|--:|\n| 1 | 2 |\n'),
  orderedList: () => render('3. three\n4. four\n'),
  image: () => render('![a cat](cat.png "Title")'),
  reference: () => render('[home][1]\n\n[1]: https://example.com\n'),
  entity: () => render('Fish &amp; chips &copy; &#x4e2d;'),
  linkify: () => render('See example.com or me@example.com', { linkify: true }),
  typographer: () => render('"Quoted" -- (c) 2024...', { typographer: true }),
  scriptLink: () => render('[click](javascript:alert(1)) and <b>raw</b>'),
  python: () => render(fence('python', 'def f(x):\n    return f"{x!r}"  # repr')),
  autoDetect: () => render(fence('', '<style>p { color: red }</style>\n<p class="x">hi</p>')),
}))
