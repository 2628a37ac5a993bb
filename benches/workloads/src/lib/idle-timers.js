// Replaces setTimeout and clearTimeout at build time. ECharts schedules repaints even when it renders to a
// string; dropping them keeps the result and the code that runs independent of the host's timers.
export const setTimeout = () => 0
export const clearTimeout = () => {}
