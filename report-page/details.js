// The panel: why the selected thing is where it is.
/* global PACKAGE_KINDS, againstLimit, changeLines, element, exactly, fileCount, fileTileOf, line, listOf, note, overview, prose, section, shrunkLine, tr */
/* exported importDetails, tileDetails */

/** @type {(title: string, names: string[]) => HTMLElement[]} */
const namesSection = (title, names) => (names.length ? [section(title, listOf(names, name => element('p', 'note', name)))] : [])

/**
 * @param {Tile} tile
 * @param {Plan} plan
 * @param {(tile?: Tile) => (() => void) | undefined} opener
 */
function tileDetails(tile, plan, opener) {
  const { file, package: home, parent } = tile
  if (!home || !parent) return overview(tile, plan, opener)
  if (!file) return home.kind === 'main' ? overview(parent, plan, opener) : packageDetails(home, plan)
  const isWhole = tile.kind === 'chunk' || tile.kind === 'file'
  const subject = isWhole ? [] : [note(tr('{name} is {bytes} of {file}.', { name: tile.name, bytes: exactly(tile.bytes), file: file.input ?? file.path }))]
  const why = section(tr('Why it is in {home}', { home: home.name }), ...subject, element('p', 'prose', ...prose(file.why)))
  const shrunk = plan.shrunk.filter(each => each.path === file.input && each.before > 0)
  if (shrunk.length) why.append(shrunkLine(plan, shrunk))
  if (home.kind !== 'main') return [why]
  const untried = note(tr('None of the changes that vpt has tried. `vpt why` tries more for one file.'))
  return [why, section(tr('What would free it'), file.change ? changeLines(file.change) : untried)]
}

/** @param {PlanPackage} home @param {Plan} plan */
function packageDetails(home, plan) {
  const figures = tr('It is {size}, in {files}.', { size: againstLimit(home), files: fileCount(home.files.length) })
  return [
    section(home.name, note(PACKAGE_KINDS[home.kind]), element('p', 'prose', figures)),
    ...namesSection(tr('Its moved pages'), plan.movedPages.filter(page => page.package === home.name).map(page => page.route)),
    ...namesSection(tr('It downloads for the import() of'), plan.imports.filter(call => call.packages.includes(home.name)).map(call => call.target)),
    ...namesSection(tr('It is preloaded by'), Object.keys(plan.preloads).filter(route => plan.preloads[route].includes(home.name))),
  ]
}

/**
 * @param {PlanImport} call
 * @param {Tile} root
 * @param {(tile?: Tile) => (() => void) | undefined} opener
 */
function importDetails(call, root, opener) {
  const homes = root.children.filter(home => call.packages.includes(home.name))
  /** @param {string} module */
  function moduleLine(module) {
    const tile = fileTileOf(root, call.packages, module)
    return line(tile?.bytes, [tile?.name ?? module], opener(tile))
  }
  return [
    section(tr('The import() of {target} downloads', { target: call.target }), ...homes.map(home => line(home.bytes, [home.name], opener(home)))),
    section(tr('It needs {files}', { files: fileCount(call.moduleCount) }), listOf(call.modules, moduleLine)),
    ...namesSection(tr('It is asked for by'), call.importers.length ? call.importers : [tr('an import() of an expression')]),
  ]
}
