// A rendered page as lines of text, in a form that does not depend on where files lie.
import { glassEasel } from '../glass-easel.mjs'

const { Component, TextNode, VirtualNode } = glassEasel

/** The page and the components that it shows, from the top down. */
export function componentsIn(node) {
  if (node instanceof TextNode) return []
  return [...(node instanceof Component ? [node] : []), ...node.getComposedChildren().flatMap(componentsIn)]
}

/** `page` is what a screen has opened. `imageAt` names the image that a path means to a page or component. */
export function describe({ root, styleOf }, imageAt) {
  function attributesOf(element) {
    const image = source => imageAt(element.ownerShadowRoot.getHostNode().is, source)
    // The host leaves these to the browser, which knows of no component.
    const fromRoot = source => imageAt('app', source.replace(/^(\.\.\/)+/, ''))
    const withImages = (name, value) => {
      if (name === 'src') return image(value)
      return String(value ?? '').replace(/(?<=url\(|<img src=")[^)"]+/g, fromRoot)
    }
    const all = [...element.attributes, ...['id', 'class', 'style'].map(name => ({ name, value: element[name] })).filter(({ value }) => value)]
    return all.map(({ name, value }) => ` ${name}="${withImages(name, value)}"`).join('')
  }

  function lines(node, indent) {
    if (node instanceof TextNode) return [indent + node.textContent.replace(/x{100,}/, run => `(${run.length} bytes)`)]
    const below = deeper => node.getComposedChildren().flatMap(child => lines(child, deeper))
    if (node instanceof VirtualNode) return below(indent)
    const style = Object.entries(styleOf(node)).map(declaration => ` ${declaration.join(': ')};`).sort().join('')
    return [`${indent}<${node.tagName ?? node.is}${attributesOf(node)}>${style}`, ...below(`${indent}  `)]
  }

  return lines(root, '')
}
