//! Reads the command line, with its help and its errors in the user's language.

use std::io::Write;

use clap::error::ErrorKind;
use clap::{Arg, Command, CommandFactory, Parser};

use super::Cli;
use crate::base::diagnostic::usage;
use crate::base::language::{Language, translated};

/// What clap itself writes into a page of help.
const CLAPS_WORDS: [&str; 10] = [
    "Usage:",
    "Commands:",
    "Arguments:",
    "Options:",
    "Settings:",
    "possible values:",
    "alias:",
    "Print this message or the help of the given subcommand(s)",
    "Print help",
    "Print version",
];

impl Cli {
    /// Exits if the command line asks for help, or is wrong.
    pub fn read() -> Self {
        if let Some(language) = asked_language() {
            language.choose();
        }
        Self::try_parse().unwrap_or_else(|error| match Language::current() {
            Language::English => error.exit(),
            Language::Chinese => exit_translated(&translate(Self::command()).try_get_matches().err().unwrap_or(error)),
        })
    }
}

/// `--lang` must hold for the help and for clap's errors, so it is read before all else.
fn asked_language() -> Option<Language> {
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    let words = words.split(|word| word == "--").next()?;
    let apart = words.windows(2).find(|pair| pair[0] == "--lang").map(|pair| pair[1].as_str());
    apart.or(words.iter().find_map(|word| word.strip_prefix("--lang="))).map(Language::of)
}

fn translate(command: Command) -> Command {
    let about = command.get_about().map(|about| translated(&about.to_string()));
    let examples =
        command.get_after_help().map(|text| Vec::from_iter(text.to_string().lines().map(example)).join("\n"));
    let with_help = |argument: Arg| match argument.get_help().map(ToString::to_string) {
        Some(help) => argument.help(translated(&help)),
        None => argument,
    };
    let command = about.into_iter().fold(command, Command::about);
    examples.into_iter().fold(command, Command::after_help).mut_args(with_help).mut_subcommands(translate)
}

/// A line of examples is a heading, or a command that may have a remark after a gap.
fn example(line: &str) -> String {
    let start = line.rfind("  ").map_or(0, |gap| gap + 2);
    format!("{}{}", &line[..start], translated(&line[start..]))
}

fn exit_translated(error: &clap::Error) -> ! {
    use ErrorKind::{DisplayHelp, DisplayHelpOnMissingArgumentOrSubcommand, DisplayVersion};
    if matches!(error.kind(), DisplayHelp | DisplayHelpOnMissingArgumentOrSubcommand | DisplayVersion) {
        let page = error.render().ansi().to_string();
        let page = CLAPS_WORDS.iter().fold(page, |page, words| page.replace(words, &translated(words)));
        // With the stream closed there is nobody left to tell.
        let _ = match error.use_stderr() {
            true => anstream::stderr().write_all(page.as_bytes()),
            false => anstream::stdout().write_all(page.as_bytes()),
        };
    } else {
        usage::wrong_arguments(error).print();
    }
    std::process::exit(error.exit_code())
}
