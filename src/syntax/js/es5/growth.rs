//! Adds up what the forms in a script cost in ES5, and the layout that Babel gives it.

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::costs::{self, Cost, Helper, Helpers};

#[derive(Default)]
pub struct Growth {
    pub minified: u64,
    /// If it is not minified, with its comments and the escapes in its strings.
    pub printed: u64,
    /// The bytes in its strings, which no minifier changes.
    pub strings: u64,
    pub lines: u64,
    pub indentation: u64,
    pub helpers: Helpers,
}

impl Growth {
    pub fn of(program: &Program<'_>) -> Self {
        let mut walk = Walk::default();
        walk.visit_program(program);
        let usual_indent = walk.growth.indentation / walk.growth.lines.max(1);
        for comment in &program.comments {
            // Babel aligns each line of a comment with its first, which may follow code.
            let indent = if comment.preceded_by_newline() { 0 } else { 40 };
            let later_lines = comment.span.source_text(program.source_text).matches('\n').count() as u64;
            walk.growth.printed += u64::from(comment.span.size()) + 1 + usual_indent + later_lines * indent;
        }
        walk.growth
    }
}

#[derive(Default)]
struct Walk {
    growth: Growth,
    /// The nodes that the walk is inside.
    open: Vec<Open>,
    /// How many levels Babel indents the code that the walk is in.
    depth: u64,
    /// For each function that the walk is inside, whether it is async or a generator.
    coroutines: Vec<bool>,
    /// Whether the nearest function that is no arrow keeps its `this` for them, or is yet to.
    keeps_this: Vec<bool>,
}

/// What has been found inside a node, outside its functions.
#[derive(Default)]
struct Open {
    outer_depth: u64,
    suspends: bool,
    jumps: u64,
    has_closure: bool,
    has_block_variable: bool,
    /// Whether it compares with the name of a type that `typeof` gives in ES5 too.
    is_plain_test: bool,
    /// Whether it is a call or a method, where a function takes no name.
    takes_value: bool,
}

impl<'a> Visit<'a> for Walk {
    fn enter_node(&mut self, node: AstKind<'a>) {
        self.open.push(Open {
            outer_depth: self.depth,
            is_plain_test: node
                .as_binary_expression()
                .is_some_and(|it| is_plain_type(&it.left) || is_plain_type(&it.right)),
            takes_value: matches!(
                node,
                AstKind::CallExpression(_) | AstKind::ObjectProperty(ObjectProperty { method: true, .. })
            ),
            ..Open::default()
        });
        self.lay_out(node);
        self.function_form(node);
        self.data_form(node);
        self.operator_form(node);
        self.class_form(node);
    }

    fn leave_node(&mut self, node: AstKind<'a>) {
        let mut inside = self.open.pop().expect("it has been entered");
        self.control_form(node, &mut inside);
        self.depth = inside.outer_depth;
        if matches!(node, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)) {
            self.coroutines.pop();
            inside = Open { has_closure: true, ..Open::default() };
        }
        if matches!(node, AstKind::Function(_)) {
            self.keeps_this.pop();
        }
        if let Some(outer) = self.open.last_mut() {
            outer.suspends |= inside.suspends;
            outer.jumps += inside.jumps;
            outer.has_closure |= inside.has_closure;
            outer.has_block_variable |= inside.has_block_variable;
        }
    }
}

impl Walk {
    fn add(&mut self, cost: Cost) {
        self.add_times(cost, 1);
    }

    fn add_times(&mut self, Cost(minified, printed, lines): Cost, times: usize) {
        let times = times as u64;
        self.growth.minified += times * minified;
        self.growth.printed += times * printed;
        self.add_lines(times * lines, self.depth + 1);
    }

    fn add_with(&mut self, cost: Cost, helpers: &[Helper]) {
        self.add(cost);
        self.growth.helpers.0.extend(helpers);
    }

    /// Text that ES5 has once more than the script has.
    fn repeat(&mut self, node: &impl GetSpan, times: u64) {
        let bytes = times * u64::from(node.span().size());
        self.add(Cost(bytes, bytes, 0));
    }

    fn add_lines(&mut self, lines: u64, depth: u64) {
        self.growth.lines += lines;
        self.growth.indentation += 2 * lines * depth;
    }

    /// A body of `lines` lines, one level deeper, and its closing brace.
    fn open_body(&mut self, lines: usize) {
        self.add_lines(u64::from(lines > 0), self.depth);
        self.depth += 1;
        self.add_lines(lines as u64, self.depth);
    }

    fn lay_out(&mut self, node: AstKind<'_>) {
        match node {
            AstKind::Program(program) => self.add_lines(program.body.len() as u64, 0),
            AstKind::BlockStatement(block) => {
                self.open_body(block.body.len());
                self.add_times(
                    costs::SMALL,
                    block.body.iter().filter(|it| matches!(it, Statement::FunctionDeclaration(_))).count(),
                );
            }
            AstKind::FunctionBody(body) => self.open_body(body.statements.len()),
            AstKind::ObjectExpression(object) => self.open_body(object.properties.len()),
            AstKind::ClassBody(body) => self.open_body(body.body.len()),
            AstKind::SwitchStatement(switch) => self.open_body(switch.cases.len()),
            AstKind::SwitchCase(case) => self.open_body(case.consequent.len()),
            AstKind::VariableDeclaration(list) => {
                self.depth += u64::from(list.declarations.len() > 1);
                self.add_lines(list.declarations.len().saturating_sub(1) as u64, self.depth);
            }
            // Babel keeps a literal as it is written.
            AstKind::StringLiteral(text) => {
                self.growth.strings += text.value.len() as u64;
                self.growth.printed += u64::from(text.span.size()).saturating_sub(text.value.len() as u64 + 2);
            }
            AstKind::NumericLiteral(number) => self.growth.printed += u64::from(number.span.size()) / 4,
            _ => {}
        }
    }

    fn function_form(&mut self, node: AstKind<'_>) {
        match node {
            AstKind::Function(function) => {
                self.keeps_this.push(false);
                self.enter_function(function.r#async, function.generator, &function.params);
            }
            AstKind::ArrowFunctionExpression(arrow) => {
                self.add(costs::ARROW);
                if arrow.get_expression().is_some() {
                    self.add(costs::ARROW_WITH_NO_BLOCK);
                }
                self.enter_function(arrow.r#async, false, &arrow.params);
            }
            // A worklet is there as a string too, with what it captures and the path of its source.
            AstKind::FunctionBody(body) if body.directives.iter().any(|it| it.directive == "worklet") => {
                self.add(costs::WORKLET);
                self.repeat(body, 1);
            }
            AstKind::ThisExpression(_) if self.is_in_arrow_or_coroutine() => {
                self.growth.printed += 2;
                if self.keeps_this.last_mut().is_some_and(|keeps| !std::mem::replace(keeps, true)) {
                    self.add(costs::KEPT_THIS);
                }
            }
            AstKind::IdentifierReference(name) if name.name == "arguments" && self.is_in_arrow_or_coroutine() => {
                self.add(costs::KEPT_THIS);
            }
            AstKind::IdentifierReference(name) if name.name == "regeneratorRuntime" => {
                self.add_with(costs::SMALL, &[costs::REGENERATOR]);
            }
            _ => {}
        }
    }

    fn enter_function(&mut self, is_async: bool, is_generator: bool, parameters: &FormalParameters<'_>) {
        self.coroutines.push(is_async || is_generator);
        for parameter in parameters.items.iter().skip_while(|parameter| parameter.initializer.is_none()) {
            self.add(if parameter.initializer.is_some() { costs::DEFAULT_PARAMETER } else { costs::LATER_PARAMETER });
        }
        if parameters.rest.is_some() {
            self.add(costs::REST_PARAMETER);
        }
        if is_async {
            let is_bare = parameters.items.is_empty() && self.parent().takes_value;
            let shell = if is_bare { costs::BARE_ASYNC_SHELL } else { costs::ASYNC_SHELL };
            self.add_with(shell, &[if is_generator { costs::ASYNC_GENERATOR } else { costs::ASYNC }]);
            self.depth += 1;
        }
        if is_async || is_generator {
            self.add_with(costs::COROUTINE, &[costs::REGENERATOR]);
            self.depth += 3;
        }
    }

    /// Of the node that has just been entered.
    fn parent(&self) -> &Open {
        &self.open[self.open.len() - 2]
    }

    fn is_in_arrow_or_coroutine(&self) -> bool {
        self.coroutines.len() > self.keeps_this.len() || self.is_in_coroutine()
    }

    fn is_in_coroutine(&self) -> bool {
        self.coroutines.last() == Some(&true)
    }

    fn data_form(&mut self, node: AstKind<'_>) {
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

    fn operator_form(&mut self, node: AstKind<'_>) {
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
            AstKind::UnaryExpression(it) if it.operator == UnaryOperator::Typeof => {
                if !self.parent().is_plain_test {
                    self.growth.helpers.0.insert(costs::TYPE);
                    self.add(if it.argument.is_identifier_reference() { costs::TYPEOF } else { Cost(0, 4, 0) });
                }
            }
            AstKind::CatchClause(clause) if clause.param.is_none() => self.add(costs::SMALL),
            AstKind::NewTarget(_) => self.add(costs::SUPER),
            _ => {}
        }
    }

    fn class_form(&mut self, node: AstKind<'_>) {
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
    fn control_form(&mut self, node: AstKind<'_>, inside: &mut Open) {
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

fn is_plain_type(expr: &Expression<'_>) -> bool {
    matches!(expr, Expression::StringLiteral(name) if name.value != "object" && name.value != "symbol")
}
