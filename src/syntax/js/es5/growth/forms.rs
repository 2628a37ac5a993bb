//! What data, operators, classes and control flow cost in ES5.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::{Open, Walk};
use crate::syntax::js::es5::costs::{self, Cost};

impl Walk {
    pub(super) fn data_form(&mut self, node: AstKind<'_>) {
        let spreads = |arguments: &[Argument<'_>]| arguments.iter().filter(|it| it.is_spread()).count();
        match node {
            AstKind::ObjectExpression(object) => self.object(object),
            AstKind::ArrayExpression(array) => {
                for _ in array.elements.iter().filter(|it| it.is_spread()) {
                    self.add_with(costs::ARRAY_SPREAD, &[costs::CONSUMABLE]);
                }
            }
            AstKind::CallExpression(call) => {
                (0..spreads(&call.arguments)).for_each(|_| self.add_with(costs::CALL_SPREAD, &[costs::CONSUMABLE]));
            }
            AstKind::NewExpression(new) if spreads(&new.arguments) > 0 => {
                self.add_with(costs::CALL_SPREAD, &[costs::CONSUMABLE, costs::CONSTRUCT]);
            }
            AstKind::ObjectPattern(it) => self.object_pattern(it, it.properties.len(), it.rest.is_some()),
            AstKind::ObjectAssignmentTarget(it) => self.object_pattern(it, it.properties.len(), it.rest.is_some()),
            AstKind::ArrayPattern(it) => self.array_pattern(it.elements.len()),
            AstKind::ArrayAssignmentTarget(it) => self.array_pattern(it.elements.len()),
            AstKind::AssignmentPattern(_) | AstKind::AssignmentTargetWithDefault(_) => self.add(costs::PATTERN_DEFAULT),
            AstKind::AssignmentTargetPropertyIdentifier(it) if it.init.is_some() => self.add(costs::PATTERN_DEFAULT),
            AstKind::BindingProperty(it) if it.shorthand => self.growth.printed += u64::from(it.key.span().size()),
            AstKind::TemplateLiteral(template) => {
                self.add_times(costs::SUBSTITUTION, template.expressions.len());
                let escaped = template.quasis.iter().map(|it| it.value.raw.matches(['\n', '\t', '"']).count());
                self.add_times(Cost(1, 2, 0), escaped.sum());
                // Babel writes these as `\\uXXXX`, and the minifier undoes that.
                let wide = template.quasis.iter().flat_map(|it| it.value.raw.chars()).filter(|it| !it.is_ascii());
                self.growth.printed += wide.map(|it| (6 * it.len_utf16() - it.len_utf8()) as u64).sum::<u64>();
            }
            AstKind::TaggedTemplateExpression(tagged) => {
                self.add_with(costs::TAGGED_TEMPLATE, &[costs::TEMPLATE]);
                tagged.quasi.quasis.iter().filter(|it| it.value.raw.contains('\\')).for_each(|it| self.repeat(it, 1));
            }
            AstKind::RegExpLiteral(literal) => self.regular_expression(&literal.regex),
            _ => {}
        }
    }

    fn object(&mut self, object: &ObjectExpression<'_>) {
        let mut is_defining = false;
        let mut keys = FxHashSet::default();
        for member in &object.properties {
            let ObjectPropertyKind::ObjectProperty(property) = member else {
                self.add_with(costs::OBJECT_SPREAD, &[costs::SPREAD]);
                continue;
            };
            // ES5 allows no key twice, so a repeated one is defined as a computed one is.
            is_defining |=
                property.computed || (property.kind == PropertyKind::Init && !keys.insert(property.key.static_name()));
            if is_defining {
                self.add_with(costs::DEFINED_MEMBER, &[costs::DEFINE]);
            }
            if property.method {
                self.add(costs::METHOD);
            } else if property.shorthand {
                self.add(costs::SHORTHAND);
            }
            // A function is given the name of its key.
            if property.shorthand || property.value.is_function() {
                self.growth.printed += u64::from(property.key.span().size());
            }
        }
    }

    fn object_pattern(&mut self, pattern: &impl GetSpan, members: usize, has_rest: bool) {
        self.add(costs::PATTERN);
        self.add_times(costs::PATTERN_MEMBER, members);
        if has_rest {
            self.add_with(costs::OBJECT_REST, &[costs::WITHOUT]);
            self.repeat(pattern, 1);
        }
    }

    fn array_pattern(&mut self, members: usize) {
        self.add_with(costs::ARRAY_PATTERN, &[costs::SLICED]);
        self.add_times(costs::PATTERN_MEMBER, members);
    }

    fn regular_expression(&mut self, RegExp { pattern, flags }: &RegExp<'_>) {
        let count = |signs: &[&str]| signs.iter().map(|sign| pattern.text.matches(sign).count() as u64).sum::<u64>();
        if flags.contains(RegExpFlags::U) {
            let bytes = costs::UNICODE_CLASS * count(&[".", "[", r"\S", r"\W", r"\D"])
                + costs::UNICODE_PROPERTY * count(&[r"\p{", r"\P{"]);
            self.add(Cost(bytes, bytes, 0));
        }
        if flags.intersects(RegExpFlags::S | RegExpFlags::Y) {
            self.add_times(costs::SMALL, 2 + count(&[".", r"\"]) as usize);
        }
        if count(&["(?<"]) > count(&["(?<=", "(?<!"]) {
            self.add_with(costs::TYPEOF, &[costs::NAMED_GROUPS]);
        }
    }

    pub(super) fn operator_form(&mut self, node: AstKind<'_>) {
        match node {
            AstKind::StaticMemberExpression(member) => {
                self.add_times(costs::OPTIONAL_LINK, member.optional.into());
                let is_of_object = member.object.is_specific_id("Object");
                self.growth.helpers.0.extend(match member.property.name.as_str() {
                    "includes" => Some(costs::INCLUDES),
                    "entries" if is_of_object => Some(costs::ENTRIES),
                    "values" if is_of_object => Some(costs::VALUES),
                    _ => None,
                });
            }
            AstKind::ComputedMemberExpression(member) if member.optional => self.add(costs::OPTIONAL_LINK),
            AstKind::PrivateFieldExpression(member) if member.optional => self.add(costs::OPTIONAL_LINK),
            AstKind::CallExpression(call) if call.optional => self.add_times(costs::OPTIONAL_LINK, 2),
            AstKind::LogicalExpression(it) if it.operator == LogicalOperator::Coalesce => self.add(costs::NULLISH),
            AstKind::AssignmentExpression(it)
                if it.operator.is_logical() || it.operator == AssignmentOperator::Exponential =>
            {
                self.add(costs::NULLISH);
                self.repeat(&it.left, 1);
            }
            AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Exponential => self.add(costs::SMALL),
            AstKind::UnaryExpression(it) if it.operator == UnaryOperator::Typeof && !self.parent().is_plain_test => {
                self.growth.helpers.0.insert(costs::TYPE);
                self.add(if it.argument.is_identifier_reference() { costs::TYPEOF } else { Cost(0, 4, 0) });
            }
            AstKind::CatchClause(clause) if clause.param.is_none() => self.add(costs::SMALL),
            AstKind::NewTarget(_) => self.add(costs::SUPER),
            _ => {}
        }
    }

    pub(super) fn class_form(&mut self, node: AstKind<'_>) {
        match node {
            AstKind::Class(class) => {
                self.add_with(costs::CLASS, &[costs::CLASS_CHECK, costs::CREATE_CLASS]);
                self.growth.printed += class.id.as_ref().map_or(0, |name| 4 * u64::from(name.span.size()));
                if class.heritage.is_some() {
                    let helpers = [costs::INHERITS, costs::CREATE_SUPER, costs::INITIALISED, costs::NATIVE_SUPER];
                    self.add_with(costs::SUBCLASS, &helpers);
                }
            }
            AstKind::MethodDefinition(method) => {
                self.member(&method.key, costs::CLASS_METHOD);
                self.depth += 1;
            }
            AstKind::PropertyDefinition(field) => self.member(&field.key, costs::FIELD),
            AstKind::StaticBlock(_) => self.add(costs::CLASS_METHOD),
            AstKind::Super(_) => self.add_with(costs::SUPER, &[costs::GET, costs::PROTOTYPE]),
            AstKind::PrivateFieldExpression(_) | AstKind::PrivateInExpression(_) => {
                self.add_with(costs::PRIVATE_USE, &[costs::PRIVATE_BASE]);
            }
            AstKind::Decorator(_) => {
                self.add_with(costs::DECORATOR, &[costs::DECORATE, costs::INITIALISE, costs::INITIALISER_WARNING]);
            }
            _ => {}
        }
    }

    fn member(&mut self, key: &PropertyKey<'_>, cost: Cost) {
        self.add(cost);
        self.growth.printed += u64::from(key.span().size());
        if key.is_private_identifier() {
            self.add_with(costs::PRIVATE_MEMBER, &[costs::PRIVATE_KEY]);
        }
    }

    /// A loop that makes closures becomes a function, and a coroutine becomes a `switch` with a case for each step.
    pub(super) fn control_form(&mut self, node: AstKind<'_>, inside: &mut Open) {
        if node.is_iteration_statement() && inside.has_closure && inside.has_block_variable {
            self.add(costs::LOOP_WITH_CLOSURE);
            self.add_times(costs::JUMP_OUT_OF_LOOP, inside.jumps as usize);
            if inside.suspends {
                self.add(costs::COROUTINE);
                self.add(costs::BRANCH);
            }
        }
        let is_divided = self.is_in_coroutine() && (inside.suspends || inside.jumps > 0);
        match node {
            AstKind::VariableDeclaration(list) => inside.has_block_variable |= !list.kind.is_var(),
            AstKind::AwaitExpression(_) | AstKind::YieldExpression(_) => {
                inside.suspends = true;
                self.add(costs::SUSPENSION);
            }
            AstKind::ReturnStatement(_) | AstKind::BreakStatement(_) | AstKind::ContinueStatement(_) => {
                inside.jumps += 1;
                self.add_times(costs::COMPLETION, self.is_in_coroutine().into());
            }
            AstKind::ForOfStatement(each) if each.r#await => self.add_with(costs::FOR_AWAIT, &[costs::ASYNC_ITERATOR]),
            AstKind::ForOfStatement(_) => {
                self.add_with(costs::FOR_OF, &[costs::ITERATOR]);
                self.add_times(costs::GUARDED, if is_divided { 4 } else { 0 });
            }
            _ if !is_divided => {}
            AstKind::IfStatement(branch) => self.add_times(costs::BRANCH, 1 + usize::from(branch.alternate.is_some())),
            AstKind::TryStatement(it) => self.add_times(costs::GUARDED, 2 + usize::from(it.finalizer.is_some())),
            AstKind::SwitchCase(_) => self.add(costs::BRANCH),
            AstKind::ConditionalExpression(_) | AstKind::LogicalExpression(_) => self.add_times(costs::BRANCH, 3),
            AstKind::ForInStatement(_) => self.add_times(costs::BRANCH, 3),
            _ if node.is_iteration_statement() => self.add_times(costs::BRANCH, 2),
            AstKind::CallExpression(call) => self.add_times(costs::KEPT_OPERAND, call.arguments.len() + 1),
            AstKind::NewExpression(new) => self.add_times(costs::KEPT_OPERAND, new.arguments.len() + 1),
            AstKind::ObjectExpression(object) => self.add_times(costs::KEPT_OPERAND, object.properties.len()),
            AstKind::ArrayExpression(array) => self.add_times(costs::KEPT_OPERAND, array.elements.len()),
            AstKind::BinaryExpression(_) | AstKind::TemplateLiteral(_) => self.add_times(costs::KEPT_OPERAND, 2),
            _ => {}
        }
    }
}
