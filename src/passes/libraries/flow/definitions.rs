//! Reads the value that a place is given. Objects and classes are followed key by key, and a name for another place stays one.

use swc_ecma_ast::*;
use swc_ecma_visit::VisitWith;

use super::places::{How, Name, Path, PlaceId};
use super::reader::{AsyncFunction, Context, Reader};
use crate::base::span::Span;
use crate::scan::webpack::Factory;
use crate::syntax::js::key_name;
use crate::syntax::js::scope::pattern_names;

/// Under this key are the members whose names are computed.
const ANY_KEY: &str = "";

impl Reader<'_, '_> {
    /// `receiver` is the `this` of a method.
    pub(super) fn define(&mut self, place: PlaceId, value: &Expr, receiver: Option<PlaceId>) {
        let (value, span) = (value.unwrap_parens(), Span::of(value));
        match value {
            Expr::Lit(_) => {}
            Expr::Fn(function) => self.function_expression(place, function, receiver),
            Expr::Arrow(arrow) => self.function(place, Factory::Arrow(arrow), self.context.this),
            Expr::Class(class) => self.class_expression(place, class),
            Expr::Object(object) => self.object(place, object),
            Expr::New(new) if let Some(class) = self.path_of(&new.callee) => {
                self.mention(class.clone(), How::Constructs, span);
                self.places.list[place].aliases.push(class);
                self.keep(place, span, |reader| new.args.visit_with(reader));
            }
            Expr::Assign(assignment) if let Some(other) = self.assign(assignment) => {
                self.places.list[place].aliases.push(Path::to(other));
            }
            _ => match self.path_of(value) {
                Some(path) => self.places.list[place].aliases.push(path),
                None => self.keep(place, span, |reader| value.visit_with(reader)),
            },
        }
    }

    /// The code at `span` runs, and `place` may then have anything that it mentions.
    fn keep(&mut self, place: PlaceId, span: Span, read: impl FnOnce(&mut Self)) {
        let value = self.run_apart(span, read);
        self.mention_in(place, Path::to(value), How::Keeps, span);
    }

    /// `getter` is a function, or a descriptor.
    pub(super) fn define_getter(&mut self, place: PlaceId, getter: &Expr) {
        let members =
            getter.as_object().into_iter().flat_map(|it| &it.props).filter_map(|it| it.as_prop()?.as_key_value());
        let function = members.clone().find(|pair| key_name(&pair.key) == Some("get")).map_or(getter, |it| &it.value);
        let returned = Factory::of(function).and_then(|function| match function.statements() {
            [Stmt::Return(statement)] => statement.arg.as_deref(),
            _ => function.expression(),
        });
        if let Some(path) = returned.and_then(|value| self.path_of(value)) {
            return self.places.list[place].aliases.push(path);
        }
        // The descriptor runs nothing, and its `get` runs with each read.
        let whole = self.places.fresh();
        self.define(whole, getter, None);
        self.mention_in(place, Path::to(whole), How::Calls, Span::of(getter));
        self.mention_in(place, Path::to(whole).then("get"), How::Calls, Span::of(getter));
        self.places.list[place].is_getter = true;
    }

    /// The place at `path`, which the top level is about to give a value.
    pub(super) fn assigned(&mut self, path: &Path, span: Span) -> PlaceId {
        let place = self.places.make(path);
        // Through another name, as in `proto = Chart.prototype; proto.draw = …`.
        if !path.keys.is_empty()
            && let [other] = &self.places.list[path.root].aliases.clone()[..]
            && self.places.list[other.root].is_made_here
        {
            let member = self.places.make(&Path { root: other.root, keys: [&other.keys[..], &path.keys].concat() });
            self.places.list[member].aliases.push(Path::to(place));
        }
        let own = [self.places.named(Name::Module(self.module.target.clone())), self.exports()];
        // Others may have that object, and call what is put in it.
        if !path.keys.is_empty() && !own.contains(&path.root) && !self.places.list[path.root].is_made_here {
            self.mention(Path::to(place), How::Keeps, span);
        }
        if let Some(key) = path.keys.last().filter(|key| key.starts_with('$')) {
            let plugins = self.places.named(Name::Plugins);
            let plugin = self.places.child(plugins, key);
            self.places.list[plugin].aliases.push(Path::to(place));
        }
        place
    }

    /// The place that `assignment` defines, if it is of the top level and names one.
    pub(super) fn assign(&mut self, assignment: &AssignExpr) -> Option<PlaceId> {
        let target = &self.context.is_top_level.then(|| self.path_of_target(&assignment.left))??;
        let place = self.assigned(target, Span::of(assignment));
        let owner = target.keys.split_last().map(|(_, keys)| keys);
        let receiver = owner.map(|keys| keys.iter().fold(target.root, |parent, key| self.places.child(parent, key)));
        self.define(place, &assignment.right, receiver);
        Some(place)
    }

    fn path_of_target(&mut self, target: &AssignTarget) -> Option<Path> {
        match target.as_simple()? {
            SimpleAssignTarget::Ident(name) => Some(Path::to(self.variable(name))),
            SimpleAssignTarget::Member(member) => self.path_of_member(member),
            _ => None,
        }
    }

    /// Reads an assignment that defines nothing: it is in a function, or its key is computed.
    pub(super) fn change(&mut self, assignment: &AssignExpr) {
        let (value, span) = (assignment.right.unwrap_parens(), Span::of(assignment));
        match assignment.left.as_simple().filter(|_| !value.is_lit()) {
            Some(SimpleAssignTarget::Ident(name)) => self.note_change(&name.id.clone().into()),
            Some(SimpleAssignTarget::Member(member)) => self.note_change(&member.obj),
            _ => {}
        }
        assignment.left.visit_with(self);
        // A launch may give the app a method, as in `this.draw = () => …`.
        match Factory::of(value).and_then(|_| self.path_of_target(&assignment.left)) {
            Some(target) => {
                let place = self.places.make(&target);
                self.keep(place, span, |reader| value.visit_with(reader));
            }
            None => value.visit_with(self),
        }
    }

    pub(super) fn declare(&mut self, declarator: &VarDeclarator) {
        let Some(value) = &declarator.init else { return declarator.name.visit_with(self) };
        if let Some(name) = declarator.name.as_ident() {
            let variable = self.variable(name);
            return self.define(variable, value, None);
        }
        let whole = self.places.fresh();
        self.define(whole, value, None);
        self.destructure(&declarator.name, Path::to(whole));
    }

    fn destructure(&mut self, pattern: &Pat, path: Path) {
        match pattern {
            Pat::Ident(name) => {
                let variable = self.variable(name);
                self.places.list[variable].aliases.push(path);
            }
            Pat::Object(object) if object.props.iter().all(|property| plain_key(property).is_some()) => {
                for property in &object.props {
                    let path = path.clone().then(plain_key(property).unwrap_or_default());
                    match property {
                        ObjectPatProp::KeyValue(pair) => self.destructure(&pair.value, path),
                        ObjectPatProp::Assign(shorthand) => self.destructure(&shorthand.key.clone().into(), path),
                        ObjectPatProp::Rest(_) => {}
                    }
                }
            }
            _ => {
                let (span, whole) = (Span::of(pattern), self.places.fresh());
                self.mention_in(whole, path, How::Keeps, span);
                self.keep(whole, span, |reader| pattern.visit_with(reader));
                pattern_names(pattern, &mut |name| {
                    let variable = self.variable(name);
                    self.mention_in(variable, Path::to(whole), How::Keeps, span);
                });
            }
        }
    }

    /// The place of the member `key` of `object`.
    fn member(&mut self, object: PlaceId, key: Option<&str>, span: Span) -> PlaceId {
        let member = self.places.child(object, key.unwrap_or(ANY_KEY));
        match key {
            None => self.mention_in(object, Path::to(member), How::Keeps, span),
            // A framework hands these options to `App` itself.
            Some("onLaunch") => {
                let app = self.places.named(Name::App);
                self.places.list[app].aliases.push(Path::to(object));
            }
            Some(_) => {}
        }
        member
    }

    fn keyed(&mut self, object: PlaceId, key: &PropName) -> PlaceId {
        key.visit_with(self);
        self.member(object, key_name(key), Span::of(key))
    }

    fn object(&mut self, place: PlaceId, object: &ObjectLit) {
        self.places.list[place].is_made_here = true;
        for property in &object.props {
            match property {
                PropOrSpread::Spread(spread) => self.define(place, &spread.expr, None),
                PropOrSpread::Prop(property) => match &**property {
                    Prop::Shorthand(name) => {
                        let member = self.member(place, Some(&name.sym), Span::of(name));
                        self.define(member, &name.clone().into(), None);
                    }
                    Prop::KeyValue(KeyValueProp { key, value }) => {
                        let member = self.keyed(place, key);
                        self.define(member, value, Some(place));
                    }
                    Prop::Method(MethodProp { key, function })
                    | Prop::Getter(GetterProp { key, function, .. })
                    | Prop::Setter(SetterProp { key, function, .. }) => {
                        let member = self.keyed(place, key);
                        self.places.list[member].is_getter |= property.is_getter();
                        self.function(member, Factory::Function(function), place);
                    }
                    Prop::Assign(_) => {}
                },
            }
        }
    }

    /// Makes the name that a function or a class has inside itself one for `place`.
    fn name_inside(&mut self, place: PlaceId, name: Option<&Ident>) {
        if let Some(variable) = name.map(|name| self.variable(name)) {
            self.places.list[variable].aliases.push(Path::to(place));
        }
    }

    pub(super) fn function_expression(&mut self, place: PlaceId, function: &FnExpr, receiver: Option<PlaceId>) {
        self.name_inside(place, function.ident.as_ref());
        self.function(place, Factory::Function(&function.function), receiver.unwrap_or(place));
    }

    pub(super) fn class_expression(&mut self, place: PlaceId, class: &ClassExpr) {
        self.name_inside(place, class.ident.as_ref());
        self.class(place, &class.class);
    }

    pub(super) fn class(&mut self, place: PlaceId, class: &Class) {
        self.places.list[place].is_made_here = true;
        class.decorators.visit_with(self);
        class.super_class.iter().for_each(|parent| self.define(place, parent, None));
        let constructing = Context { owner: place, this: place, is_top_level: false };
        for member in &class.body {
            let span = Span::of(member);
            let (field, is_static, value) = match member {
                ClassMember::Method(method) => {
                    let member = self.keyed(place, &method.key);
                    self.places.list[member].is_getter |= method.kind == MethodKind::Getter;
                    self.function(member, Factory::Function(&method.function), place);
                    continue;
                }
                ClassMember::PrivateMethod(method) => {
                    let member = self.member(place, Some(&method.key.name), span);
                    self.function(member, Factory::Function(&method.function), place);
                    continue;
                }
                ClassMember::ClassProp(field) => {
                    field.decorators.visit_with(self);
                    (self.keyed(place, &field.key), field.is_static, &field.value)
                }
                ClassMember::PrivateProp(field) => {
                    (self.member(place, Some(&field.key.name), span), field.is_static, &field.value)
                }
                other => {
                    let context = if other.is_static_block() { self.context } else { constructing };
                    self.within(Context { this: place, ..context }, |reader| other.visit_children_with(reader));
                    continue;
                }
            };
            let context = if is_static { Context { this: place, ..self.context } } else { constructing };
            self.within(context, |reader| value.iter().for_each(|value| reader.define(field, value, Some(place))));
        }
    }

    pub(super) fn function(&mut self, place: PlaceId, function: Factory<'_>, this: PlaceId) {
        self.places.list[place].is_made_here = true;
        let context = Context { owner: place, this, is_top_level: false };
        self.within(context, |reader| reader.read_parameters(function));
        let (is_async, is_generator) = match function {
            Factory::Function(function) => (function.is_async, function.is_generator),
            Factory::Arrow(arrow) => (arrow.is_async, false),
        };
        if !is_async && !is_generator {
            return self.within(context, |reader| reader.read_body(function));
        }
        let body = self.places.fresh();
        self.within(Context { owner: body, ..context }, |reader| reader.read_body(function));
        match is_async {
            // It waits by itself, so what calls it has no need.
            true => self.waiters.push(AsyncFunction { span: function.span(), lowered: None, body }),
            false => self.mention_in(place, Path::to(body), How::Keeps, function.span()),
        }
    }

    pub(super) fn read_parameters(&mut self, function: Factory<'_>) {
        function.parameters().into_iter().for_each(|parameter| parameter.visit_with(self));
        if let Factory::Function(function) = function {
            function.decorators.visit_with(self);
        }
    }

    pub(super) fn read_body(&mut self, function: Factory<'_>) {
        function.statements().visit_with(self);
        function.expression().into_iter().for_each(|body| body.visit_with(self));
    }
}

/// The key that `property` reads, if it does no more than that.
fn plain_key(property: &ObjectPatProp) -> Option<&str> {
    match property {
        ObjectPatProp::KeyValue(pair) => key_name(&pair.key),
        ObjectPatProp::Assign(shorthand) if shorthand.value.is_none() => Some(&shorthand.key.sym),
        _ => None,
    }
}
