//! Pins, holds and effects, in words.

use super::model::Graph;
use super::node::{Edge, EdgeKind};
use super::reasons::{Effect, EffectKind, Hold, Naming, Pin};
use crate::base::diagnostic::Excerpt;
use crate::base::ids::FileId;
use crate::base::span::Span;

/// The most characters of a file that a reason quotes.
const QUOTED: usize = 60;

impl Pin {
    /// The end of a sentence such as "It stays where it is, since …".
    pub fn describe(self, graph: &Graph<'_>) -> String {
        let cite = |Naming { file, span, .. }| graph.cite(file, span);
        match self {
            Self::HostPath | Self::Route => tr!("WeChat looks for it at that path"),
            Self::Kept => tr!("`keepInMain` names it"),
            Self::Included => tr!("`packOptions.include` names it"),
            Self::ComputedRequire(by, span) => {
                tr!("a computed `require` in {at} may ask for it, which is a guess", at = graph.cite(by, span))
            }
            Self::LentToPlugin(by, span) => {
                tr!("{at} lets a plugin `require` it by its path", at = graph.cite(by, span))
            }
            Self::RequireAsync(by, span) => tr!("{at} loads it with `require.async`", at = graph.cite(by, span)),
            Self::HostModule => tr!("the host must find a module for it from that directory"),
            Self::UnreadImport(by, span) => {
                tr!("{at} has an `@import` that vpt cannot follow", at = graph.cite(by, span))
            }
            Self::RelativePath(by) => tr!("a path in {at} may be relative, and then its place matters", at = cite(by)),
            Self::LoosePath(by, _) if by.is_guess => {
                tr!("{at} may be a part of a computed path to it, which is a guess", at = cite(by))
            }
            Self::LoosePath(by, _) => tr!("{at} holds its path, which may be used anywhere", at = cite(by)),
            Self::OpenPath(by, span) if span.size() == 0 && graph[by].name().ends_with(".json") => {
                tr!("{file} uses a component that vpt cannot read, and which could show it", file = graph[by].path)
            }
            Self::OpenPath(by, span) => {
                tr!("the computed path at {at} could be its own, which is a guess", at = graph.cite(by, span))
            }
            Self::ForWorker(by) => tr!("{at} names it in a worker, whose directory ships only scripts", at = cite(by)),
            Self::Relation(by, span) => tr!("`relations` in {at} name its path", at = graph.cite(by, span)),
            Self::SeenPath(by) => {
                let read = graph[by].as_script().and_then(|script| script.facts.components.path_read);
                tr!("{at} may look at its path, by `is` or `router`", at = graph.cite(by, read.unwrap_or_default()))
            }
            Self::NotForMain => tr!("in main its script would run sooner, or its `:host` rules weigh less"),
            Self::Unnamed => tr!("nothing names it, so a computed path may"),
        }
    }
}

impl Hold {
    /// The end of a sentence such as "It stays in main, since …".
    pub fn describe(self, graph: &Graph<'_>) -> String {
        let route = |script: FileId| graph.unit_of(script).map_or("", |unit| unit.route);
        match self {
            Self::Effect(effect) => tr!("at launch {effect}", effect = effect.describe(graph)),
            Self::UnorderedEffect(effect) => {
                tr!("at launch {effect}, in turn with what other components do", effect = effect.describe(graph))
            }
            Self::HostRule => tr!("app.wxss overrides its `:host` rules only there"),
            Self::GlobalStyle => tr!("app.json declares it, and it brings styles that apply to every page"),
            Self::SheetOrder(one, other) => tr!(
                "the styles of {one} and {other} would apply in another order",
                one = route(one),
                other = route(other),
            ),
        }
    }
}

impl Effect {
    fn describe(self, graph: &Graph<'_>) -> String {
        let at = graph.cite(self.script, self.span);
        match self.kind {
            EffectKind::Write => tr!("{at} changes something that other scripts can see", at),
            EffectKind::Call => tr!("{at} makes a call that may have an effect", at),
            EffectKind::Storage => tr!("{at} reads storage, which may have changed later on", at),
            EffectKind::Unfollowed => tr!("{at} runs code that vpt cannot follow to its end", at),
        }
    }
}

impl Graph<'_> {
    /// The name of the user's file, and the line and column in it.
    pub fn locate(&self, file: FileId, span: Span) -> (&str, usize, usize) {
        let (name, text, span) = self.as_written(file, span);
        let (line, column) = span.position_in(text);
        (name, line, column)
    }

    pub fn position(&self, file: FileId, span: Span) -> String {
        let (name, line, column) = self.locate(file, span);
        format!("{name}:{line}:{column}")
    }

    /// The position of `span` with the start of its text. Only the file's name, if the span is empty.
    pub fn cite(&self, file: FileId, span: Span) -> String {
        let whole = with_outer_quotes(self[file].text(), span).unwrap_or_default();
        let start: String = whole.chars().take(QUOTED).take_while(|character| !"\r\n".contains(*character)).collect();
        if start.is_empty() {
            return self.project.origin_of(self[file].name()).to_owned();
        }
        let text = start.replace('`', "'") + if start.len() < whole.len() { "…" } else { "" };
        tr!("{position} (`{text}`)", position = self.position(file, span), text)
    }

    /// Where `user` names `needed`. A file of a page or a component stands for all its files, if it has no such edge itself.
    pub fn cite_need(&self, user: FileId, needed: FileId) -> String {
        let with_unit =
            |file: FileId| [file].into_iter().chain(self.unit_of(file).into_iter().flat_map(|it| it.files()));
        let edge_in = |source: FileId, target: FileId| {
            let edges = self[source].edges.iter().filter(move |edge| edge.target == target);
            edges.min_by_key(|edge| edge.kind.is_later()).map(|edge| (source, edge))
        };
        let found = with_unit(user).find_map(|source| with_unit(needed).find_map(|target| edge_in(source, target)));
        match found {
            Some((source, Edge { kind: EdgeKind::Component { used, .. }, .. })) => self.cite_use(source, *used),
            Some((source, Edge { kind: EdgeKind::Asset { .. }, span, .. })) => {
                let path = self[source].mentions().iter().find(|mention| mention.span.start == span.start);
                self.cite(source, path.map_or(*span, |mention| mention.written))
            }
            Some((source, edge)) => self.cite(source, edge.span),
            None => self.cite(user, Span::default()),
        }
    }

    /// `config` is the JSON of the unit that needs the component. If app.json declares that, the unit's tag is the cause.
    fn cite_use(&self, config: FileId, used: usize) -> String {
        let used = &self.project.entries.uses[used];
        let template = self.unit_of(config).and_then(|unit| unit.template);
        if let (Some(template), Some(tag), "app") = (template, &used.tag, used.user.as_str()) {
            let text = self[template].text();
            let is_whole = |end: usize| text[end..].starts_with([' ', '\t', '\r', '\n', '/', '>']);
            let opening = format!("<{tag}");
            let mut spans = text.match_indices(&opening).map(|(start, _)| Span::between(start, start + opening.len()));
            return self.cite(template, spans.find(|it| is_whole(it.end as usize)).unwrap_or_default());
        }
        let Excerpt { file, line, column, .. } = self.project.field_of(used).excerpt();
        tr!("{position} (`{text}`)", position = format!("{file}:{line}:{column}"), text = used.field.join("."))
    }
}

/// The span of `'img/' + name + '.png'` lies inside its first and last quote, which a reader would miss.
fn with_outer_quotes(text: &str, span: Span) -> Option<&str> {
    let (start, end) = (span.start as usize, span.end as usize);
    let inner = text.get(start..end)?;
    let is_unpaired = |quote: char| "'\"".contains(quote) && inner.contains(quote);
    let [opens, closes] = [text[..start].ends_with(is_unpaired), text[end..].starts_with(is_unpaired)];
    Some(&text[start - usize::from(opens)..end + usize::from(closes)])
}
