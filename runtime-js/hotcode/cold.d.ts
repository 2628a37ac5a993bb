// vpt generates this module: an installer for each chunk that was split.
declare const installers: Installer[]
export default installers
