//! Messages about reading and writing directories.

use std::io;
use std::path::Path;

use super::{Diagnostic, Excerpt, grouped, listed};

pub fn cannot_read(path: &Path, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("cannot-read", format!("cannot read {}: {cause}", path.display()))
        .help("check that the path exists and that you may read it")
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error("cannot-write", format!("cannot write {}: {cause}", path.display())).help(
        "make sure that there is space and that a file can be written there, then run the command again; \
         nothing has been lost",
    )
}

pub fn name_not_unicode(path: &Path) -> Diagnostic {
    Diagnostic::error("name-not-unicode", format!("the name of {} is not valid Unicode", path.display()))
        .help("rename the file")
}

pub fn not_utf8(file: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("not-utf8", format!("{file} is not UTF-8 text"))
        .at(at)
        .help("it may be GBK or UTF-16; save it as UTF-8, which is all that WeChat reads")
}

pub fn too_large(what: &str, limit: u64) -> Diagnostic {
    Diagnostic::error("too-large", format!("{what} is larger than vpt's limit of {} bytes", grouped(limit)))
        .help("give vpt only the bundler's output, and split any file that is this large")
}

pub fn too_many_files(dir: &Path, limit: usize) -> Diagnostic {
    Diagnostic::error("too-many-files", format!("{} holds more than {} files", dir.display(), grouped(limit as u64)))
        .help("give vpt only the bundler's output")
}

pub fn case_clash(first: &str, second: &str) -> Diagnostic {
    Diagnostic::error("case-clash", format!("{first} and {second} differ only by letter case"))
        .note("on Windows and macOS they are the same name")
        .help("rename one of them")
}

pub fn overlap(dir: &Path, out: &Path) -> Diagnostic {
    Diagnostic::error("overlap", format!("--out {} overlaps the input {}", out.display(), dir.display()))
        .help("choose a directory of its own, or leave out --out to work in place")
}

pub fn out_is_input(out: &Path) -> Diagnostic {
    Diagnostic::error(
        "out-is-input",
        format!("--out {} lies in the input, and holds files that vpt did not write", out.display()),
    )
    .note("vpt cannot tell them from the app's own")
    .help("choose a new directory, or empty this one")
}

pub fn report_inside(report: &Path, dir: &Path) -> Diagnostic {
    Diagnostic::error("report-inside", format!("the report {} would lie inside {}", report.display(), dir.display()))
        .help("put it beside that directory, where it cannot ship")
}

pub fn not_ours(path: &Path) -> Diagnostic {
    Diagnostic::error("not-ours", format!("{} is in the way, and is not what vpt wrote there", path.display()))
        .help("move or delete it, or choose another --out directory")
}

pub fn in_the_way(out: &Path, files: &[&str], command: &str) -> Diagnostic {
    let out = out.display();
    let title = match files {
        [file] => format!("{file} in {out} is in the way, and is not what vpt wrote there"),
        _ => format!("files in {out} are in the way, and are not what vpt wrote there:\n{}", listed(files)),
    };
    Diagnostic::error("in-the-way", title)
        .note("an edit belongs in the source; to replace it here would lose someone's work")
        .help(format!("this goes on, and keeps each such file beside vpt's as NAME.edited:\n  {command}"))
}

pub fn report_replaces(report: &Path) -> Diagnostic {
    Diagnostic::error("report-replaces", format!("the report would replace {}, which is no report", report.display()))
        .help("give --report another name, such as report.html")
}

pub fn looks_like_source(dir: &Path, sign: &str, command: &str) -> Diagnostic {
    Diagnostic::error(
        "looks-like-source",
        format!("{} looks like source, and this command would rewrite it: {sign}", dir.display()),
    )
    .note("if it is a build that can be made again, add --in-place")
    .help(format!("write to another directory:\n  {command}"))
}

/// `can_set_aside` says whether the record can do without them.
pub fn edited(dir: &Path, files: &[&str], can_set_aside: bool) -> Diagnostic {
    let dir = dir.display();
    let title = match files {
        [file] => format!("{file} in {dir} has been edited or renamed, and still holds code that vpt wrote"),
        _ => format!(
            "files in {dir} have been edited or renamed, and still hold code that vpt wrote:\n{}",
            listed(files)
        ),
    };
    let mut help = "undo that, or write the whole file anew from its source".to_owned();
    if can_set_aside {
        help += &format!("; or `vpt restore {dir} --force` brings the original back, with yours beside it as .edited");
    }
    Diagnostic::error("edited", title)
        .note("taking it for input, or replacing it, would lose someone's work")
        .help(help)
}

pub fn out_has_only_copy(out: &Path) -> Diagnostic {
    let out = out.display();
    Diagnostic::error(
        "out-has-only-copy",
        format!("--out {out} was rewritten in place, and its record has the only copy of its files"),
    )
    .help(format!("choose another directory, or empty this one; `vpt restore {out}` brings its files back"))
}

pub fn record_too_large(name: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(
        "record-too-large",
        format!("{name} would be larger than vpt's limit of {} bytes", grouped(limit)),
    )
    .note("it holds every file that vpt changes or leaves out, those of earlier builds too")
    .help("have the bundler empty the directory before it builds")
}

pub fn through_symlink(link: &Path, file: &str) -> Diagnostic {
    Diagnostic::error(
        "through-symlink",
        format!("changing {file} would write through the symbolic link {}", link.display()),
    )
    .help("replace the link with a copy, or write to a plain directory with --out")
}

pub fn damaged_record(file: &str) -> Diagnostic {
    Diagnostic::error("damaged-record", format!("{file} is damaged, or was written by a later version of vpt"))
        .help("update vpt, or put back the file as it was; if the directory is a build, empty it and build again")
}
