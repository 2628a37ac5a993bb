// vpt generates this module. It imports the cold part of each chunk, and calls `arrive` with them.
export {}
