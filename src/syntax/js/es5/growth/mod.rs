//! Adds up what the forms in a script cost in ES5, and the layout that Babel gives it.

mod forms;

use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::GetSpan;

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
}

fn is_plain_type(expr: &Expression<'_>) -> bool {
    matches!(expr, Expression::StringLiteral(name) if name.value != "object" && name.value != "symbol")
}
