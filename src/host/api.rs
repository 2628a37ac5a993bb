//! What the host's APIs and built-in components do, as far as that decides what may move.

/// The module wrapper hides these, or they do nothing that a script could count on.
pub const HIDDEN_GLOBALS: [&str; 10] =
    ["window", "document", "frames", "self", "location", "navigator", "localStorage", "history", "screen", "define"];

/// Methods of `wx` that only return facts about the device or the app.
pub const QUERIES: [&str; 15] = [
    "arrayBufferToBase64",
    "base64ToArrayBuffer",
    "canIUse",
    "getAccountInfoSync",
    "getAppAuthorizeSetting",
    "getAppBaseInfo",
    "getDeviceInfo",
    "getExtConfigSync",
    "getLaunchOptionsSync",
    "getLocale",
    "getMenuButtonBoundingClientRect",
    "getSkylineInfoSync",
    "getSystemInfoSync",
    "getSystemSetting",
    "getWindowInfo",
];

/// Methods that only hand out an object of the host's. Nothing happens until that is used.
pub const HANDLES: [&str; 10] = [
    "createAnimation",
    "createInnerAudioContext",
    "createSelectorQuery",
    "database",
    "getBackgroundAudioManager",
    "getFileSystemManager",
    "getLogManager",
    "getRealtimeLogManager",
    "getRecorderManager",
    "getUpdateManager",
];

/// What these return at launch may have changed by the time that a package is opened.
pub const STORAGE_READS: [&str; 2] = ["getStorageSync", "getStorageInfoSync"];

/// What a method does with a path among its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PathUse {
    /// It shows or reads an image at once, and reads a relative path from the current page.
    Image,
    /// It reads a file at once, and every path from the app's root.
    File,
    /// Likewise, as WebAssembly.
    Wasm,
    /// It sees the bytes of the file or hands them on, and may keep the path.
    Bytes,
    /// It is the `src` of some object.
    Source,
    /// It may keep the path, or hand it to someone else.
    Other,
    /// It lists a directory.
    Listing,
}

const IMAGE_METHODS: [&str; 6] =
    ["compressImage", "getImageInfo", "previewImage", "previewMedia", "saveImageToPhotosAlbum", "showToast"];

/// With or without `Sync`.
const FILE_READERS: [&str; 2] = ["readFile", "readCompressedFile"];
const FILE_METHODS: [&str; 8] =
    ["copyFile", "getFileInfo", "open", "readZipEntry", "saveFile", "stat", "unzip", "uploadFile"];

/// Those of the host's objects, and those of `wx` that frameworks offer again under another object.
const OTHER_METHODS: [&str; 12] = [
    "access",
    "addGroundOverlay",
    "addMarker",
    "addMarkers",
    "createPattern",
    "insertImage",
    "loadFontFace",
    "openDocument",
    "playBGM",
    "setSrc",
    "setTabBarItem",
    "showShareImageMenu",
];

/// How the names of the methods of `wx` begin that take no path. Any other may.
const PATHLESS: [&str; 34] = [
    "authorize",
    "canIUse",
    "check",
    "choose",
    "clear",
    "close",
    "connectSocket",
    "create",
    "get",
    "hide",
    "loadSubpackage",
    "login",
    "makePhoneCall",
    "navigate",
    "nextTick",
    "off",
    "on",
    "openSetting",
    "pageScrollTo",
    "reLaunch",
    "redirectTo",
    "remove",
    "request",
    "scanCode",
    "setClipboardData",
    "setNavigationBar",
    "setStorage",
    "setTabBarBadge",
    "showActionSheet",
    "showLoading",
    "showModal",
    "stop",
    "switchTab",
    "vibrate",
];

/// Those that begin like the ones above, and do take one.
const NOT_PATHLESS: [&str; 5] =
    ["createInferenceSession", "createVKSession", "getVideoInfo", "onShareAppMessage", "onShareTimeline"];

/// The options of those methods that hold no path.
pub const PATHLESS_OPTIONS: [&str; 16] = [
    "success", "fail", "complete", "title", "icon", "duration", "mask", "encoding", "position", "length", "quality",
    "index", "text", "name", "header", "formData",
];

/// Properties that the host reads a path from: of an image, a sound, a marker, or what a page shares.
pub const PATH_PROPERTIES: [&str; 5] = ["src", "imageUrl", "iconPath", "coverImgUrl", "imagePreviewUrl"];

/// `receiver` is the name of the object whose `method` is called, if it has one.
pub fn path_use(receiver: Option<&str>, method: &str) -> Option<PathUse> {
    let unsynced = method.strip_suffix("Sync").unwrap_or(method);
    let takes_none = || PATHLESS.iter().any(|start| method.starts_with(start)) && !NOT_PATHLESS.contains(&method);
    Some(match (receiver, method) {
        (Some("WXWebAssembly"), "instantiate") => PathUse::Wasm,
        // ECharts hands the images of its options to the canvas.
        (_, "drawImage" | "setOption") => PathUse::Image,
        (Some("wx"), _) if IMAGE_METHODS.contains(&method) => PathUse::Image,
        _ if unsynced == "readdir" => PathUse::Listing,
        _ if FILE_READERS.contains(&unsynced) => PathUse::File,
        _ if FILE_METHODS.contains(&unsynced) => PathUse::Bytes,
        _ if IMAGE_METHODS.contains(&method) || OTHER_METHODS.contains(&unsynced) => PathUse::Other,
        (Some("wx"), _) if !takes_none() => PathUse::Other,
        _ => return None,
    })
}

/// The built-in tags that load a file from their `src` or `poster`. A relative path is read from the unit that has the tag.
pub const MEDIA_TAGS: [&str; 4] = ["image", "cover-image", "audio", "video"];

/// Attributes of other built-in tags that can hold a path.
pub const PATH_ATTRIBUTES: [(&str, &str); 9] = [
    ("button", "send-message-img"),
    ("live-pusher", "waiting-image"),
    ("map", "controls"),
    ("map", "markers"),
    ("map", "polyline"),
    ("map", "setting"),
    ("open-data", "default-avatar"),
    ("rich-text", "nodes"),
    ("video", "poster-for-crawler"),
];

/// Built-in tags that load what a script hands them, perhaps relative to the unit that has the tag.
pub fn is_scripted_media(tag: &str) -> bool {
    matches!(tag, "canvas" | "editor" | "map") || tag.starts_with("xr-")
}

/// Methods that make a canvas with no tag.
pub const CANVAS_MAKERS: [&str; 2] = ["createOffscreenCanvas", "createVKSession"];

/// Those without which no image gets onto a canvas.
pub const IMAGE_DRAWERS: [&str; 3] = ["createImage", "createPattern", "drawImage"];

/// WeChat's player of Lottie animations. It draws only the images that an animation lists, beside its `layers`.
pub const ANIMATION_PLAYER: &str = "lottie-miniprogram";
pub const ANIMATION_KEY: &str = "layers";

/// Whether the host, or a library that it supplies, may put `class` on an element by itself.
pub fn is_built_in_class(class: &str) -> bool {
    ["wx-", "ql-", "weui-", "h5-"].iter().any(|start| class.starts_with(start))
        || ["button-hover", "navigator-hover", "input-placeholder", "textarea-placeholder"].contains(&class)
}

/// Methods that find a node by a selector.
pub const SELECTING_METHODS: [&str; 4] = ["selectComponent", "selectAllComponents", "select", "selectAll"];

/// Those that give a script another page or component.
pub const INSTANCE_GETTERS: [&str; 6] = [
    "getCurrentPages",
    "selectComponent",
    "selectAllComponents",
    "selectOwnerComponent",
    "getRelationNodes",
    "getTabBar",
];
