//! TypeScript to JavaScript, one file at a time, as the developer tools' plugin does it.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{ClassBody, ClassElement};
use oxc_ast_visit::{VisitMut, walk_mut};
use oxc_codegen::{Codegen, CodegenOptions};
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};

use super::parse::check_limits;
use super::reprint::Reprinted;
use crate::base::diagnostic::{Diagnostic, Excerpt, script};
use crate::base::span::Span;

/// Drops types and the imports that only they use, and writes out enums and namespaces.
pub fn strip_types(file: &str, text: &str) -> Result<Reprinted, Diagnostic> {
    check_limits(file, text)?;
    let allocator = Allocator::default();
    let source_type = if file.ends_with('x') { SourceType::tsx() } else { SourceType::ts() };
    let mut parsed = Parser::new(&allocator, text, source_type).parse();
    let mut faults = parsed.diagnostics;
    if faults.is_empty() {
        TypeOnlyFields.visit_program(&mut parsed.program);
        let scoping = SemanticBuilder::new().with_enum_eval(true).build(&parsed.program).semantic.into_scoping();
        let transformer = Transformer::new(&allocator, Path::new(file), &TransformOptions::default());
        faults = transformer.build_with_scoping(scoping, &mut parsed.program).diagnostics;
    }
    if let Some(fault) = faults.errors().next() {
        let label = fault.labels.first().map(|label| Span::new(label.offset(), label.offset() + label.len()));
        return Err(script::type_syntax_error(&fault.message, Excerpt::new(file, text, label.unwrap_or(Span::at(0)))));
    }
    let options = CodegenOptions { source_map_path: Some(file.into()), ..Default::default() };
    Ok(Reprinted::new(text, "", &Codegen::new().with_options(options).build(&parsed.program)))
}

/// To the tools a field with only a type declares nothing, so it does not hide what a base class has set.
struct TypeOnlyFields;

impl<'a> VisitMut<'a> for TypeOnlyFields {
    fn visit_class_body(&mut self, class: &mut ClassBody<'a>) {
        class.body.retain(|member| match member {
            ClassElement::PropertyDefinition(field) => {
                field.value.is_some() || !field.decorators.is_empty() || field.key.is_private_identifier()
            }
            _ => true,
        });
        walk_mut::walk_class_body(self, class);
    }
}
