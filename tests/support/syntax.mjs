// Walks what acorn has parsed.

export function* nodes(node) {
  if (node?.type) yield node
  for (const child of Object.values(node ?? {})) if (typeof child === 'object') yield* nodes(child)
}
