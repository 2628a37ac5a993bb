import * as tf from './lib/tf.js'
import { platform } from './lib/tf-platform.js'
import { workload } from './lib/workload.js'

tf.env().setPlatform('wechat', platform)

const [IMAGES, SIDE, FILTERS, CLASSES, STEPS] = [12, 8, 4, 3, 5]
const FEATURES = (SIDE / 2) ** 2 * FILTERS

/** Values that look random and are the same on every run. */
function noise(shape, seed) {
  const next = () => (seed = (seed * 16807) % 2147483647) / 2147483647 - 0.5
  return tf.tensor(Float32Array.from({ length: tf.util.sizeFromShape(shape) }, next), shape)
}

const CLASSIFIER = {
  prepare: images => images,
  convolve: (images, filter) => tf.conv2d(images, filter, 1, 'same'),
  activate: x => tf.relu(x),
  pool: x => tf.maxPool(x, 2, 2, 'valid'),
  loss: (labels, logits) => tf.losses.softmaxCrossEntropy(labels, logits),
  optimizer: () => tf.train.sgd(0.1),
  answer: logits => tf.argMax(tf.softmax(logits), 1),
}

/** Fits a small convolutional classifier, with `changes` to its parts, and returns its losses and answers. */
function fit(changes) {
  const parts = { ...CLASSIFIER, ...changes }
  const optimizer = parts.optimizer()
  const numbers = tf.tidy(() => {
    const images = parts.prepare(noise([IMAGES, SIDE, SIDE, 1], 1))
    const labels = tf.oneHot(Array.from({ length: IMAGES }, (_, i) => i % CLASSES), CLASSES)
    const variables = [[3, 3, 1, FILTERS], [FEATURES, CLASSES], [CLASSES]].map((shape, i) => tf.variable(noise(shape, 7 + i)))
    const [filter, weights, bias] = variables
    const logits = () => {
      const features = parts.pool(parts.activate(parts.convolve(images, filter)))
      return tf.add(tf.matMul(tf.reshape(features, [IMAGES, FEATURES]), weights), bias)
    }
    const step = () => optimizer.minimize(() => parts.loss(labels, logits()), true, variables).dataSync()[0]
    return [...Array.from({ length: STEPS }, step), ...parts.answer(logits()).dataSync()]
  })
  optimizer.dispose()
  tf.disposeVariables()
  return numbers.map(number => number.toFixed(5)).join()
}

const variant = changes => () => fit(changes)

App({
  ...workload(variant({}), {
    adam: variant({ optimizer: () => tf.train.adam(0.01) }),
    momentum: variant({ optimizer: () => tf.train.momentum(0.1, 0.9, true) }),
    tanh: variant({ activate: x => tf.tanh(x) }),
    averagePool: variant({ pool: x => tf.avgPool(x, 2, 2, 'valid') }),
    depthwise: variant({ convolve: (images, filter) => tf.depthwiseConv2d(images, filter, 1, 'same') }),
    explicitPadding: variant({ convolve: (images, filter) => tf.conv2d(images, filter, 1, 1) }),
    dropout: variant({ activate: x => tf.dropout(tf.relu(x), 0.25, undefined, 42) }),
    huberLoss: variant({ loss: (labels, logits) => tf.losses.huberLoss(labels, logits) }),
    resize: variant({ prepare: images => tf.image.resizeBilinear(tf.slice(images, [0, 1, 1, 0], [-1, 5, 5, -1]), [SIDE, SIDE]) }),
    topK: variant({ answer: logits => tf.topk(logits, 2).values }),
  }),
  // What tfjs-custom-module is configured with.
  kernels: async () => (await tf.profile(variant({}))).kernelNames,
})
