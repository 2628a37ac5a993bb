/** "<length>:<64-bit hash>" of a string or byte array. Not cryptographic. */
export function digest(data) {
  const isText = typeof data === 'string'
  let a = 0x811c9dc5
  let b = 0x9e3779b9
  for (let i = 0; i < data.length; i++) {
    const unit = isText ? data.charCodeAt(i) : data[i]
    a = Math.imul(a ^ unit, 0x01000193)
    b = Math.imul(b ^ unit, 0x85ebca6b)
    b ^= b >>> 13
  }
  const hex = (n) => (n >>> 0).toString(16).padStart(8, '0')
  return `${data.length}:${hex(a)}${hex(b)}`
}
