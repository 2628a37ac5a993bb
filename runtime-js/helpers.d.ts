// vpt generates this module for each realm, with the lowering helpers that its code calls.
declare const helpers: unknown
export = helpers
