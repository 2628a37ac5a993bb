// A Mini Program is neither a browser nor Node, so tfjs must be given a platform.
export const platform = {
  now: () => 0,
  isTypedArray: value => ArrayBuffer.isView(value),
}
