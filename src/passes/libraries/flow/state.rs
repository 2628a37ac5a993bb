//! A module's own variables that code fills in ways that are not followed: through a call, a computed key or a function.
//!
//! What a waiting page or function puts there needs no care, since the library has come by then. What the top level puts there does.

use swc_ecma_ast::*;

use super::places::{How, Name, Path};
use super::reader::{Reader, State};
use crate::base::span::Span;

impl Reader<'_, '_> {
    pub(super) fn note_declaration(&mut self, declarator: &VarDeclarator) {
        let value = declarator.init.as_deref().map(Expr::unwrap_parens);
        let is_own = matches!(value, None | Some(Expr::Lit(_) | Expr::Array(_) | Expr::Object(_) | Expr::New(_)));
        if is_own
            && self.context.is_top_level
            && let Some(name) = declarator.name.as_ident()
        {
            let variable = self.variable(name);
            self.state.declared.push(variable);
        }
    }

    /// Something may be put in `holder`.
    pub(super) fn note_change(&mut self, holder: &Expr) {
        let objects = std::iter::successors(Some(holder), |outer| Some(&*outer.unwrap_parens().as_member()?.obj));
        if let Some(name) = objects.last().and_then(|root| root.unwrap_parens().as_ident()) {
            let variable = self.variable(name);
            self.state.changed.insert(variable);
        }
    }

    pub(super) fn note_arguments(&mut self, arguments: &[ExprOrSpread]) {
        if self.context.is_top_level {
            arguments.iter().for_each(|argument| self.note_change(&argument.expr));
        }
    }

    /// Lets each changed variable have all that the top level mentions.
    pub(super) fn settle_state(&mut self) {
        let State { declared, changed } = std::mem::take(&mut self.state);
        let (top_level, app) = (self.context.owner, self.places.named(Name::App));
        // A framework is handed the app's options only to run them.
        let is_app = |reader: &Self, place| reader.places.list[app].aliases.iter().any(|alias| alias.root == place);
        for variable in declared {
            if changed.contains(&variable) && !is_app(self, variable) {
                self.mention_in(variable, Path::to(top_level), How::Keeps, Span::at(0));
            }
        }
    }
}
