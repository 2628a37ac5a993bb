import { degrees, PDFDocument, rgb, StandardFonts } from 'pdf-lib'
import { workload } from './lib/workload.js'

// An infinite tick budget keeps pdf-lib away from setTimeout; no metadata keeps it away from the clock.
const OPEN = { updateMetadata: false, parseSpeed: Infinity }
const SAVE = { objectsPerTick: Infinity }
const RED_PIXEL_PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

/** Draws an invoice, lets `change` alter it, and returns the bytes of the file. */
async function invoice(change, saveOptions) {
  const doc = await PDFDocument.create(OPEN)
  const font = await doc.embedFont(StandardFonts.Helvetica)
  const page = doc.addPage([420, 595])
  page.drawText('Invoice 2024-001', { x: 40, y: 550, size: 20, font })
  for (let row = 0; row < 20; row++) {
    const y = 510 - row * 22
    page.drawRectangle({ x: 36, y: y - 6, width: 348, height: 20, color: rgb(0.9, 0.9, 1 - (row % 2) / 10) })
    page.drawText(`Item ${row + 1}: ${(row * 3.5).toFixed(2)}`, { x: 40, y, size: 11, font })
  }
  await change({ doc, page, font })
  return doc.save({ ...SAVE, ...saveOptions })
}

const unchanged = () => {}
const variant = (change) => () => invoice(change)

App(workload(variant(unchanged), {
  timesFont: variant(async ({ doc, page }) => page.drawText('Paid', { font: await doc.embedFont(StandardFonts.TimesRoman) })),
  wrappedText: variant(({ page, font }) => page.drawText('word '.repeat(40), { y: 60, size: 9, maxWidth: 200, font })),
  opacity: variant(({ page }) => page.drawRectangle({ width: 50, height: 50, color: rgb(1, 0, 0), opacity: 0.5 })),
  rotation: variant(({ page }) => page.setRotation(degrees(90))),
  svgPath: variant(({ page }) => page.drawSvgPath('M0 0 C10 20 30 20 40 0 A5 5 0 0 1 50 10 Z', { x: 40, y: 60 })),
  png: variant(async ({ doc, page }) => page.drawImage(await doc.embedPng(RED_PIXEL_PNG), { width: 20, height: 20 })),
  form: variant(({ doc, page }) => {
    const field = doc.getForm().createTextField('customer')
    field.setText('Ada')
    field.addToPage(page, { x: 40, y: 20 })
  }),
  title: variant(({ doc }) => doc.setTitle('发票')),
  xrefTable: () => invoice(unchanged, { useObjectStreams: false }),
  reload: async () => (await PDFDocument.load(await invoice(unchanged), OPEN)).save(SAVE),
}))
