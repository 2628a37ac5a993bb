// All that a visitor of a generated app can tell.
import { componentsIn, describe } from './describe.mjs'
import { startPhone } from './phone.mjs'

/** Opens `routes` in one launch, and uses each page and component. Returns a list of steps, each a list of lines. */
export async function observe(dir, { replies, query }, routes) {
  const { host, screen, navigations, imageAt, use, close } = startPhone(dir, replies), steps = []

  function note(title, page) {
    steps.push([
      title,
      `effects: ${host.app.effects?.() ?? ''}`,
      ...host.logs.splice(0).map(({ args }) => `log: ${JSON.stringify(args)}`),
      ...host.errors.splice(0).map(error => `BROKEN: ${error.message ?? error}`),
      ...(page ? describe(page, imageAt) : []),
    ])
  }

  async function visit(route) {
    const page = await screen.open(route, query)
    note(`opened ${route}`, page)
    for (const component of componentsIn(page.root)) await use(component)
    for (const url of navigations.splice(0)) {
      const { pathname, searchParams } = new URL(url, 'app:/')
      note(`followed ${url}`, await screen.open(pathname.slice(1), { ...query, ...Object.fromEntries(searchParams) }))
      screen.back()
    }
    note(`used ${route}`, page)
    screen.back()
  }

  try {
    note('launched')
    for (const route of routes) await visit(route)
    return steps
  } finally {
    close()
  }
}

/** The packages that are downloaded just to show `routes`. */
export async function downloadsFor(dir, { replies, query }, routes) {
  const { host, screen, close } = startPhone(dir, replies)
  try {
    for (const route of routes) await screen.open(route, query)
    return host.stats.downloads.map(download => download.package)
  } finally {
    close()
  }
}
