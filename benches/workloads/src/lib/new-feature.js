// Only in the edited builds. Each name is used often enough to survive inlining and to compete for a short one.
const events = []
const counts = new Map()
let sequence = 0

function count(name) {
  counts.set(name, (counts.get(name) ?? 0) + 1)
  return counts.get(name)
}

function track(name, detail) {
  events.push({ name, detail, sequence: ++sequence, nth: count(name) })
  if (events.length > 100) flush()
}

function flush() {
  count('flush')
  return events.splice(0).map(event => `${event.sequence}/${sequence} ${event.name} ${event.nth}`).join('\n')
}

track('launch')
global.analytics = { track, flush, count }
