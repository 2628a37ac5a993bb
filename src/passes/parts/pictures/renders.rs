//! The render functions of uni-app with Vue 3. One returns `{ a: value }`, and its template has `<image src="{{a}}">`.

use std::collections::BTreeMap;

use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use super::outcomes;
use crate::base::span::Span;
use crate::scan::webpack::Factory;
use crate::syntax::js::{key_name, string_value};
use crate::syntax::template::Template;

/// Expressions, each with its value if it is a string.
pub type Shown = BTreeMap<Span, Option<String>>;

/// The values that `module` gives to its `templates`, and that those only show.
pub fn shown(module: &Module, templates: Vec<&Template>) -> Shown {
    let mut walk = Renders { templates, shown: Shown::new() };
    if !walk.templates.is_empty() {
        module.visit_with(&mut walk);
    }
    walk.shown
}

struct Renders<'a> {
    templates: Vec<&'a Template>,
    shown: Shown,
}

impl Renders<'_> {
    /// What `function` returns is data for the template: its own, or that of a loop's item.
    fn render(&mut self, function: Factory<'_>, is_of_item: bool) {
        results(function).into_iter().for_each(|result| self.data(result, is_of_item));
    }

    fn data(&mut self, data: &Expr, is_of_item: bool) {
        // A helper joins objects.
        if let Some(CallExpr { args: objects, .. }) = data.as_call() {
            objects.iter().flat_map(|it| outcomes(&it.expr)).for_each(|object| self.data(object, is_of_item));
        }
        let properties = data.as_object().into_iter().flat_map(|object| &object.props);
        for KeyValueProp { key, value } in properties.filter_map(|property| property.as_prop()?.as_key_value()) {
            let is_passed_on = |key| self.templates.iter().any(|template| template.passes_on(key, is_of_item));
            if key_name(key).is_none_or(is_passed_on) {
                continue;
            }
            match item_maker(value) {
                Some(item) => self.render(item, true),
                None => self
                    .shown
                    .extend(outcomes(value).into_iter().map(|it| (Span::of(it), string_value(it).map(str::to_owned)))),
            }
        }
    }

    /// `<script setup>` returns the render function.
    fn setup(&mut self, key: &PropName, function: Option<Factory<'_>>) {
        let results = function.filter(|_| key_name(key) == Some("setup")).into_iter().flat_map(results);
        results.filter_map(Factory::of).for_each(|render| self.render(render, false));
    }
}

impl Visit for Renders<'_> {
    fn visit_array_lit(&mut self, array: &ArrayLit) {
        if let [Some(name), Some(value)] = &array.elems[..]
            && let (Some("render"), Some(render)) = (string_value(&name.expr), Factory::of(&value.expr))
        {
            self.render(render, false);
        }
        array.visit_children_with(self);
    }

    fn visit_prop(&mut self, property: &Prop) {
        match property {
            Prop::Method(method) => self.setup(&method.key, Some(Factory::Function(&method.function))),
            Prop::KeyValue(pair) => self.setup(&pair.key, Factory::of(&pair.value)),
            _ => {}
        }
        property.visit_children_with(self);
    }
}

/// What the last statement of `function` may return.
fn results(function: Factory<'_>) -> Vec<&Expr> {
    let returned = function.statements().last().and_then(|last| last.as_return_stmt()?.arg.as_deref());
    returned.or(function.expression()).map_or_else(Vec::new, outcomes)
}

/// The function in `helper(list, (item, key, index) => ({…}))`, which is what `v-for` becomes.
fn item_maker(value: &Expr) -> Option<Factory<'_>> {
    let [_, function] = &value.as_call()?.args[..] else { return None };
    Factory::of(&function.expr).filter(|function| function.parameters().len() == 3)
}
