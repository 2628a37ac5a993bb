//! Pins, holds and effects, in words.

use super::model::Graph;
use super::reasons::{Effect, EffectKind, Hold, Pin};
use crate::base::diagnostic::Excerpt;
use crate::base::ids::FileId;
use crate::base::span::Span;

impl Pin {
    /// The end of a sentence such as "It stays where it is, since …".
    pub fn describe(self, graph: &Graph<'_>) -> String {
        match self {
            Self::HostPath | Self::Route => "WeChat looks for it at that path".to_owned(),
            Self::Kept => "`keepInMain` names it".to_owned(),
            Self::Included => "`packOptions.include` names it".to_owned(),
            Self::ComputedRequire(by) => format!("a computed `require` in {} may ask for it", graph[by].path),
            Self::LentToPlugin(by) => format!("{} lets a plugin `require` it by its path", graph[by].path),
            Self::RequireAsync(by) => format!("{} loads it with `require.async`", graph[by].path),
            Self::HostModule => "the host must find a module for it from that directory".to_owned(),
            Self::UnreadImport(by) => format!("{} has an `@import` that vpt cannot follow", graph[by].path),
            Self::RelativePath(by) => {
                format!("a path in {} may be relative, and then its place matters", graph[by].path)
            }
            Self::LoosePath(by, _) => format!("{} holds its path, which may be used anywhere", graph[by].path),
            Self::OpenPath(by, span) => format!("the computed path at {} could be its own", graph.position(by, span)),
            Self::ForWorker(by) => {
                format!("{} names it in a worker, whose directory ships only scripts", graph[by].path)
            }
            Self::Relation(by) => format!("`relations` in {} name its path", graph[by].path),
            Self::SeenPath(by) => format!("{} may look at its path, by `is` or `router`", graph[by].path),
            Self::NotForMain => "in main its script would run sooner, or its `:host` rules weigh less".to_owned(),
            Self::Unnamed => "nothing names it, so a computed path may".to_owned(),
        }
    }
}

impl Hold {
    /// The end of a sentence such as "It stays in main, since …".
    pub fn describe(self, graph: &Graph<'_>) -> String {
        let route = |script: FileId| graph.unit_of(script).map_or("", |unit| unit.route);
        match self {
            Self::Effect(effect) => format!("at launch {}", effect.describe(graph)),
            Self::UnorderedEffect(effect) => {
                format!("at launch {}, in turn with what other components do", effect.describe(graph))
            }
            Self::HostRule => "app.wxss overrides its `:host` rules only there".to_owned(),
            Self::GlobalStyle => "app.json declares it, and it brings styles that apply to every page".to_owned(),
            Self::SheetOrder(one, other) => {
                format!("the styles of {} and {} would apply in another order", route(one), route(other))
            }
        }
    }
}

impl Effect {
    pub fn position(self, graph: &Graph<'_>) -> String {
        graph.position(self.script, self.span)
    }

    fn describe(self, graph: &Graph<'_>) -> String {
        let what = match self.kind {
            EffectKind::Write => "changes something that other scripts can see",
            EffectKind::Call => "makes a call that may have an effect",
            EffectKind::Storage => "reads storage, which may have changed later on",
            EffectKind::Unfollowed => "runs code that vpt cannot follow to its end",
        };
        format!("{} {what}", self.position(graph))
    }
}

impl Graph<'_> {
    pub fn position(&self, file: FileId, span: Span) -> String {
        let Excerpt { file, line, column, .. } = self.excerpt(file, span);
        format!("{file}:{line}:{column}")
    }
}
