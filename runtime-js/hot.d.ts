// The scripts of `hot/`, as they ship.
declare const api: HotApi
export = api
