//! What each form adds when the tools' Babel turns it into ES5.
//!
//! Each figure is measured on miniprogram-ci 2.1.42, and rounded up. `just tools` holds them against it.

use std::collections::BTreeSet;

/// Bytes once it is minified; bytes as Babel prints it, less indentation; and the lines that it adds there.
#[derive(Clone, Copy)]
pub struct Cost(pub u64, pub u64, pub u64);

pub const ARROW: Cost = Cost(10, 14, 0);
pub const ARROW_WITH_NO_BLOCK: Cost = Cost(9, 14, 2);
/// `var _this = this`, in a function whose arrows use it.
pub const KEPT_THIS: Cost = Cost(12, 20, 1);
pub const METHOD: Cost = Cost(9, 14, 0);
pub const SHORTHAND: Cost = Cost(0, 3, 0);
pub const DEFAULT_PARAMETER: Cost = Cost(56, 76, 1);
pub const LATER_PARAMETER: Cost = Cost(42, 58, 1);
pub const REST_PARAMETER: Cost = Cost(80, 156, 3);

pub const PATTERN: Cost = Cost(5, 14, 0);
pub const PATTERN_MEMBER: Cost = Cost(3, 12, 0);
pub const PATTERN_DEFAULT: Cost = Cost(17, 50, 1);
pub const ARRAY_PATTERN: Cost = Cost(20, 44, 4);
pub const OBJECT_REST: Cost = Cost(16, 76, 1);
pub const ARRAY_SPREAD: Cost = Cost(12, 32, 0);
pub const CALL_SPREAD: Cost = Cost(30, 64, 1);
pub const OBJECT_SPREAD: Cost = Cost(10, 40, 0);
/// For a computed key, and for each member after it.
pub const DEFINED_MEMBER: Cost = Cost(15, 42, 0);
pub const SUBSTITUTION: Cost = Cost(10, 12, 0);
pub const TAGGED_TEMPLATE: Cost = Cost(24, 96, 1);

pub const FOR_OF: Cost = Cost(80, 200, 11);
pub const FOR_AWAIT: Cost = Cost(450, 1050, 46);
pub const LOOP_WITH_CLOSURE: Cost = Cost(40, 70, 5);
pub const JUMP_OUT_OF_LOOP: Cost = Cost(26, 48, 2);
pub const OPTIONAL_LINK: Cost = Cost(34, 92, 1);
pub const NULLISH: Cost = Cost(36, 76, 1);
pub const SMALL: Cost = Cost(10, 18, 0);
pub const TYPEOF: Cost = Cost(34, 48, 0);

pub const COROUTINE: Cost = Cost(120, 276, 8);
/// The function around an async one that has a name or parameters.
pub const ASYNC_SHELL: Cost = Cost(86, 124, 6);
pub const BARE_ASYNC_SHELL: Cost = Cost(24, 44, 3);
pub const SUSPENSION: Cost = Cost(22, 34, 2);
/// For each operand that is kept in a variable, since a later one suspends.
pub const KEPT_OPERAND: Cost = Cost(14, 40, 1);
/// For each way through a statement or operator that suspends or jumps.
pub const BRANCH: Cost = Cost(27, 40, 3);
pub const GUARDED: Cost = Cost(34, 60, 2);
pub const COMPLETION: Cost = Cost(22, 32, 0);

pub const CLASS: Cost = Cost(50, 130, 6);
pub const CLASS_METHOD: Cost = Cost(26, 40, 3);
pub const SUBCLASS: Cost = Cost(48, 130, 4);
pub const SUPER: Cost = Cost(56, 104, 0);
pub const FIELD: Cost = Cost(10, 16, 1);
pub const PRIVATE_MEMBER: Cost = Cost(72, 136, 4);
pub const PRIVATE_USE: Cost = Cost(8, 46, 0);
pub const DECORATOR: Cost = Cost(116, 260, 4);
pub const WORKLET: Cost = Cost(400, 520, 14);

/// For a regular expression with the flag `u`: each class that must spell out the surrogates, and each `\p{…}`.
pub const UNICODE_CLASS: u64 = 200;
pub const UNICODE_PROPERTY: u64 = 9000;

/// A file that the tools add to the upload: its name, and its bytes with those of the files that only it needs.
pub type Helper = (&'static str, u64);

pub const REGENERATOR: Helper = ("regeneratorRuntime", 7058);
pub const ASYNC: Helper = ("asyncToGenerator", 416);
pub const ASYNC_GENERATOR: Helper = ("wrapAsyncGenerator", 2070);
pub const ASYNC_ITERATOR: Helper = ("asyncIterator", 962);
pub const SLICED: Helper = ("slicedToArray", 1730);
pub const CONSUMABLE: Helper = ("toConsumableArray", 1514);
pub const ITERATOR: Helper = ("createForOfIteratorHelper", 1396);
pub const SPREAD: Helper = ("objectSpread2", 1748);
pub const DEFINE: Helper = ("defineProperty", 1052);
pub const WITHOUT: Helper = ("objectWithoutProperties", 613);
pub const TEMPLATE: Helper = ("taggedTemplateLiteral", 173);
pub const TYPE: Helper = ("typeof", 286);
pub const CLASS_CHECK: Helper = ("classCallCheck", 139);
pub const CREATE_CLASS: Helper = ("createClass", 1246);
pub const INHERITS: Helper = ("inherits", 581);
pub const CREATE_SUPER: Helper = ("createSuper", 1544);
pub const INITIALISED: Helper = ("assertThisInitialized", 0);
pub const NATIVE_SUPER: Helper = ("wrapNativeSuper", 1308);
pub const GET: Helper = ("get", 557);
pub const PROTOTYPE: Helper = ("getPrototypeOf", 0);
pub const CONSTRUCT: Helper = ("construct", 962);
pub const PRIVATE_KEY: Helper = ("classPrivateFieldLooseKey", 110);
pub const PRIVATE_BASE: Helper = ("classPrivateFieldLooseBase", 200);
pub const DECORATE: Helper = ("applyDecoratedDescriptor", 491);
pub const INITIALISE: Helper = ("initializerDefineProperty", 240);
pub const INITIALISER_WARNING: Helper = ("initializerWarningHelper", 231);
pub const NAMED_GROUPS: Helper = ("wrapRegExp", 2084);
pub const INCLUDES: Helper = ("Arrayincludes", 378);
pub const ENTRIES: Helper = ("Objectentries", 131);
pub const VALUES: Helper = ("Objectvalues", 208);

#[derive(Clone, Default)]
pub struct Helpers(pub(super) BTreeSet<Helper>);

impl Helpers {
    pub fn extend(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// Of their own files.
    pub fn bytes(&self) -> u64 {
        self.0.iter().map(|(_, bytes)| bytes).sum()
    }
}
