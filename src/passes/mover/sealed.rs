//! The code that another tool must find as it was written.

use crate::base::span::Span;
use crate::scan::find_preload_helper;
use crate::syntax::js::functions::Functions;
use crate::syntax::js::parse::Parsed;

/// In order, and apart. The developer tools send a worklet's text to another thread, where nothing of vpt's exists.
/// And `place` knows Vite's preload helper by what is in it.
pub fn sealed(parsed: &Parsed, text: &str, functions: &Functions) -> Vec<Span> {
    let worklets = functions.iter().filter(|function| function.is_worklet).map(|worklet| worklet.span);
    let helper = find_preload_helper(&parsed.module, text).map(|(body, _)| body);
    let mut spans: Vec<_> = worklets.chain(helper).collect();
    spans.sort_unstable();
    spans.dedup_by(|inner, outer| outer.contains(*inner));
    spans
}
