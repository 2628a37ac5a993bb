// Which chunks of a webpack build are those of an import().
'use strict'

/** @import { Chunk, ChunkGroup } from 'webpack' */

/**
 * uni-app gives each component a chunk by `require.ensure`, which is never called: WeChat itself loads that file.
 * @param {ChunkGroup} group
 */
function isLazyGroup(group) {
  const isUni = Boolean(process.env.UNI_PLATFORM)
  const isOfComponent = isUni && [...group.blocksIterable].some(block => block.constructor.name === 'RequireEnsureDependenciesBlock')
  return !group.isInitial() && !isOfComponent
}

/** @param {Chunk} chunk */
const isLazy = chunk => [...chunk.groupsIterable].every(isLazyGroup)

module.exports = { isLazy, isLazyGroup }
