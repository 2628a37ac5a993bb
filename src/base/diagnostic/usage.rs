//! Messages about the command line, for a language that clap does not speak.

use clap::error::{ContextKind, ErrorKind};

use super::Diagnostic;

pub fn wrong_arguments(error: &clap::Error) -> Diagnostic {
    let part = |kind| error.get(kind).map(ToString::to_string).filter(|text| !text.is_empty());
    let argument = part(ContextKind::InvalidArg).or(part(ContextKind::InvalidSubcommand)).unwrap_or_default();
    let title = match (error.kind(), part(ContextKind::InvalidValue), part(ContextKind::PriorArg)) {
        (ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand, ..) => {
            tr!("vpt does not know `{argument}`", argument)
        }
        (ErrorKind::MissingRequiredArgument, ..) => tr!("`{argument}` is missing", argument),
        (ErrorKind::ArgumentConflict, _, Some(other)) if other != argument => {
            tr!("`{argument}` cannot be used with `{other}`", argument, other)
        }
        (ErrorKind::ArgumentConflict, ..) => tr!("`{argument}` is given twice", argument),
        (_, Some(value), _) => tr!("`{value}` is no valid value for `{argument}`", value, argument),
        (ErrorKind::InvalidValue, None, _) => tr!("`{argument}` needs a value", argument),
        _ => tr!("the command line is not valid"),
    };
    let values = part(ContextKind::ValidValue).map(|values| tr!("the values are {values}", values));
    let notes = values.into_iter().chain(std::error::Error::source(error).map(ToString::to_string));
    let similar = [ContextKind::SuggestedArg, ContextKind::SuggestedSubcommand].into_iter().find_map(part);
    let help = similar.map_or(tr!("--help shows how to use it"), |similar| tr!("did you mean `{similar}`?", similar));
    notes.fold(Diagnostic::error("usage", title), Diagnostic::note).help(help)
}
