// `vpt:runtime`, as `place` supplies it. In a split build, hotcode/split.js stands in front of it.

/** Nothing was split off, so all the code is here. */
export function ready() {
  return Promise.resolve()
}

/** Nor can there be a miss. */
export function onMiss() {
  return () => {}
}
