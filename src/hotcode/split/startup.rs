//! Which chunks are startup code, and whether they are sure to have run before any download can finish.

use std::collections::BTreeMap;

use anyhow::Result;
use indexmap::IndexSet;
use rayon::prelude::*;
use swc_ecma_ast::{CallExpr, ModuleDecl};
use swc_ecma_visit::{Visit, VisitWith};

use crate::base::span::Span;
use crate::hotcode::build::Build;
use crate::input::entries::{Entry, EntryKind};
use crate::input::resolve::{Loader, Resolution, resolve};
use crate::input::{API_SPECIFIER, Project};
use crate::syntax::js::parse::{NO_NAMES, parse};
use crate::syntax::js::string_value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// It runs with app.js.
    AtLaunch,
    /// It runs when a page opens, which may be after the cold code has arrived.
    WithPage,
}

pub struct Startup {
    timings: BTreeMap<String, Timing>,
    /// Where each script names `vpt:runtime`.
    api_uses: BTreeMap<String, Vec<Span>>,
}

impl Startup {
    pub fn find(build: &Build, project: &Project) -> Result<Self> {
        let scan = |id: &String| {
            let mut requests = Requests::default();
            parse(id, build.text(id)?, NO_NAMES)?.module.visit_with(&mut requests);
            Ok((id.clone(), requests))
        };
        let scanned: Vec<Result<_>> = build.scripts.par_iter().with_max_len(1).map(scan).collect();
        let requests: BTreeMap<_, _> = scanned.into_iter().collect::<Result<_>>()?;
        let closure = |is_root: &dyn Fn(&str, &Entry) -> bool| {
            let mut found: IndexSet<_> = project
                .entries
                .by_route
                .iter()
                .filter(|(route, entry)| is_root(route, entry))
                .map(|(_, entry)| entry.script.clone())
                .collect();
            let mut done = 0;
            while let Some(id) = found.get_index(done).cloned() {
                for specifier in requests.get(&id).iter().flat_map(|requests| &requests.imports) {
                    if let Resolution::Found(file, _) = resolve(project, &id, specifier, Loader::Module) {
                        found.insert(file);
                    }
                }
                done += 1;
            }
            found
        };

        // A worker or an independent subpackage has its own copies, and would need its own copy of all the cold code.
        let is_apart = |route: &str, _: &Entry| project.app.is_apart(route);
        let (apart, of_app, at_launch) = (
            closure(&is_apart),
            closure(&|route, entry| !is_apart(route, entry)),
            closure(&|_, entry| entry.kind == EntryKind::App),
        );
        let timing =
            |id: &String| (id.clone(), if at_launch.contains(id) { Timing::AtLaunch } else { Timing::WithPage });
        let users = requests
            .iter()
            .filter(|(id, requests)| !requests.api_uses.is_empty() && (of_app.contains(*id) || !apart.contains(*id)));
        Ok(Self {
            timings: of_app.difference(&apart).map(timing).collect(),
            api_uses: users.map(|(id, requests)| (id.clone(), requests.api_uses.clone())).collect(),
        })
    }

    /// `None` for a chunk that is not to be split.
    pub fn timing(&self, id: &str) -> Option<Timing> {
        self.timings.get(id).copied()
    }

    pub fn api_uses(&self, id: &str) -> &[Span] {
        self.api_uses.get(id).map_or(&[], Vec::as_slice)
    }

    pub fn uses_api(&self) -> bool {
        !self.api_uses.is_empty()
    }
}

#[derive(Default)]
struct Requests {
    imports: Vec<String>,
    api_uses: Vec<Span>,
}

impl Visit for Requests {
    fn visit_module_decl(&mut self, declaration: &ModuleDecl) {
        let Some(source) = crate::syntax::js::source_of(declaration) else {
            return declaration.visit_children_with(self);
        };
        match source.value.to_string_lossy() {
            specifier if specifier == API_SPECIFIER => self.api_uses.push(Span::of(source)),
            specifier => self.imports.push(specifier.into_owned()),
        }
    }

    fn visit_call_expr(&mut self, call: &CallExpr) {
        let loads =
            call.callee.is_import() || call.callee.as_expr().is_some_and(|callee| callee.is_ident_ref_to("require"));
        let specifier =
            call.args.first().filter(|argument| loads && string_value(&argument.expr) == Some(API_SPECIFIER));
        self.api_uses.extend(specifier.map(|argument| Span::of(&argument.expr)));
        call.visit_children_with(self);
    }
}
