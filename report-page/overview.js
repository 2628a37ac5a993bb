// What the panel opens with: what to do about main, and what vpt has done and found.
/* global changeLines, element, fileTileOf, line, listOf, note, prose, section, shrunkLine, size, someOf, tr */
/* exported overview */

const SEVERITIES = { error: tr('error'), warning: tr('warning'), info: tr('info') }

/** @param {PlanDiagnostic} diagnostic */
function messageOf({ severity, file, line, message, notes, help }) {
  const lines = (/** @type {string} */ text) => text.split('\n').flatMap((part, index) => [...(index ? [element('br', '')] : []), ...prose(part)])
  const remarks = [...(file === null ? [] : [`${file}:${line}`]), ...notes, ...(help === null ? [] : [help])]
  return element('p', `message ${severity}`, element('b', '', SEVERITIES[severity]), ...lines(message), ...remarks.map(text => element('small', '', ...lines(text))))
}

/**
 * @param {Tile} root
 * @param {Plan} plan
 * @param {(tile?: Tile) => (() => void) | undefined} opener
 */
function overview(root, plan, opener) {
  /** @type {<Item>(title: string, items: Item[], toLine: (item: Item) => HTMLElement) => HTMLElement[]} */
  const listed = (title, items, toLine) => (items.length ? [section(title, listOf(items, toLine))] : [])
  /** @type {(name: string, remark: string) => (Node | string)[]} */
  const remarked = (name, remark) => [name, element('small', '', remark)]

  /** @param {PlanMovedPage} page */
  function movedLine({ route, package: home, downloadedBytes, preloadedBy }) {
    const remark = preloadedBy.length ? tr('in {home}, which {routes} preloads', { home, routes: someOf(preloadedBy) }) : tr('in {home}', { home })
    return line(downloadedBytes, remarked(route, remark), opener(root.children.find(each => each.name === home)))
  }
  /** @type {(remark: string) => (asset: PlanAsset) => HTMLElement} */
  const assetLine = remark => asset => line(asset.bytes, remarked(asset.path, remark), opener(fileTileOf(root, [asset.package], asset.path)))
  const assets = [...plan.largeAssets.map(assetLine(tr('is large'))), ...plan.unnamedAssets.map(assetLine(tr('is named by nothing')))]

  const changes = listOf(plan.changes, change => changeLines(change, opener(fileTileOf(root, ['main'], change.file))))
  const { mainBefore, kinds } = plan.moves
  const outcome = note(tr('Main went from {before} to {after}.', { before: size(mainBefore), after: size(plan.packages[0].bytes) }))
  const moves = kinds.length ? [...kinds.map(kind => line(kind.bytes, prose(kind.text))), outcome] : [note(tr('Nothing.'))]
  const errors = plan.diagnostics.filter(({ severity }) => severity === 'error')
  const stuck = plan.stuckPages.flatMap(({ beside, routes, bytes }) => [
    line(bytes, [tr('beside {route}', { route: beside })], opener(fileTileOf(root, ['main'], `${routes[0]}.js`))),
    element('div', 'inset', listOf(routes, route => element('p', 'note', route))),
  ])
  return [
    ...listed(tr('Errors'), errors, messageOf),
    section(tr('What would shrink main'), plan.changes.length ? changes : note(tr('Nothing that vpt has tried.'))),
    ...listed(tr('Warnings'), plan.diagnostics.filter(({ severity }) => severity !== 'error'), messageOf),
    section(tr('What vpt has moved'), ...moves),
    ...listed(tr('Moved pages, and what a first visit downloads'), plan.movedPages, movedLine),
    ...(stuck.length ? [section(tr('Pages that a tab or the first page keeps in main'), ...stuck)] : []),
    ...(plan.shrunk.length ? [section(tr('What vpt has shrunk'), shrunkLine(plan, plan.shrunk))] : []),
    ...listed(tr('Threads'), plan.threads, ({ module, home }) => (
      note(home === 'worker' ? tr('{module} runs in the worker.', { module }) : tr('{module} is shared with the worker.', { module }))
    )),
    ...listed(tr('Assets to look at'), assets, each => each),
    ...listed(tr('Left out, since the app cannot load them'), plan.leftOut, file => element('p', 'note', file)),
  ]
}
