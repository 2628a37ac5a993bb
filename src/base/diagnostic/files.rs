//! Messages about reading and writing directories.

use std::io;
use std::path::Path;

use super::{Diagnostic, Excerpt, grouped, listed};

/// Only Windows gives its own errors in the user's language.
fn in_words(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => tr!("there is no such file or directory"),
        io::ErrorKind::PermissionDenied => tr!("permission is denied"),
        io::ErrorKind::StorageFull => tr!("there is no space left on the disk"),
        _ => cause.to_string(),
    }
}

pub fn cannot_read(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error("cannot-read", tr!("cannot read {path}: {cause}", path = path.display(), cause = in_words(cause)))
        .help(tr!("check that the path exists and that you may read it"))
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(
        "cannot-write",
        tr!("cannot write {path}: {cause}", path = path.display(), cause = in_words(cause)),
    )
    .help(tr!("make sure that there is space and that a file can be written there, then run the command again; \
         nothing has been lost"))
}

pub fn name_not_unicode(path: &Path) -> Diagnostic {
    Diagnostic::error("name-not-unicode", tr!("the name of {path} is not valid Unicode", path = path.display()))
        .help(tr!("rename the file"))
}

pub fn not_utf8(file: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error("not-utf8", tr!("{file} is not UTF-8 text", file))
        .at(at)
        .help(tr!("it may be GBK or UTF-16; save it as UTF-8, which is all that WeChat reads"))
}

pub fn too_large(what: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(
        "too-large",
        tr!("{what} is larger than vpt's limit of {limit} bytes", what, limit = grouped(limit)),
    )
    .help(tr!("give vpt only the bundler's output, and split any file that is this large"))
}

pub fn too_many_files(dir: &Path, limit: usize) -> Diagnostic {
    Diagnostic::error(
        "too-many-files",
        tr!("{dir} holds more than {limit} files", dir = dir.display(), limit = grouped(limit as u64)),
    )
    .help(tr!("give vpt only the bundler's output"))
}

pub fn case_clash(first: &str, second: &str) -> Diagnostic {
    Diagnostic::error("case-clash", tr!("{first} and {second} differ only by letter case", first, second))
        .note(tr!("on Windows and macOS they are the same name"))
        .help(tr!("rename one of them"))
}

pub fn overlap(dir: &Path, out: &Path) -> Diagnostic {
    Diagnostic::error("overlap", tr!("--out {out} overlaps the input {dir}", out = out.display(), dir = dir.display()))
        .help(tr!("choose a directory of its own, or leave out --out to work in place"))
}

pub fn out_is_input(out: &Path) -> Diagnostic {
    Diagnostic::error(
        "out-is-input",
        tr!("--out {out} lies in the input, and holds files that vpt did not write", out = out.display()),
    )
    .note(tr!("vpt cannot tell them from the app's own"))
    .help(tr!("choose a new directory, or empty this one"))
}

pub fn report_inside(report: &Path, dir: &Path) -> Diagnostic {
    Diagnostic::error(
        "report-inside",
        tr!("the report {report} would lie inside {dir}", report = report.display(), dir = dir.display()),
    )
    .help(tr!("put it beside that directory, where it cannot ship"))
}

pub fn not_ours(path: &Path) -> Diagnostic {
    Diagnostic::error("not-ours", tr!("{path} is in the way, and is not what vpt wrote there", path = path.display()))
        .help(tr!("move or delete it, or choose another --out directory"))
}

pub fn in_the_way(out: &Path, files: &[&str], command: &str) -> Diagnostic {
    let out = out.display();
    let title = match files {
        [file] => tr!("{file} in {out} is in the way, and is not what vpt wrote there", file, out),
        _ => tr!("files in {out} are in the way, and are not what vpt wrote there:\n{list}", out, list = listed(files)),
    };
    Diagnostic::error("in-the-way", title)
        .note(tr!("an edit belongs in the source; to replace it here would lose someone's work"))
        .help(tr!("this goes on, and keeps each such file beside vpt's as NAME.edited:\n  {command}", command))
}

pub fn report_replaces(report: &Path) -> Diagnostic {
    Diagnostic::error(
        "report-replaces",
        tr!("the report would replace {report}, which is no report", report = report.display()),
    )
    .help(tr!("give --report another name, such as report.html"))
}

pub fn looks_like_source(dir: &Path, sign: &str, command: &str) -> Diagnostic {
    Diagnostic::error(
        "looks-like-source",
        tr!("{dir} looks like source, and this command would rewrite it: {sign}", dir = dir.display(), sign),
    )
    .note(tr!("if it is a build that can be made again, add --in-place"))
    .help(tr!("write to another directory:\n  {command}", command))
}

/// `can_set_aside` says whether the record can do without them.
pub fn edited(dir: &Path, files: &[&str], can_set_aside: bool) -> Diagnostic {
    let dir = dir.display();
    let title = match files {
        [file] => tr!("{file} in {dir} has been edited or renamed, and still holds code that vpt wrote", file, dir),
        _ => tr!(
            "files in {dir} have been edited or renamed, and still hold code that vpt wrote:\n{list}",
            dir,
            list = listed(files)
        ),
    };
    let mut help = tr!("undo that, or write the whole file anew from its source");
    if can_set_aside {
        help += &tr!("; or `vpt restore {dir} --force` brings the original back, with yours beside it as .edited", dir);
    }
    Diagnostic::error("edited", title)
        .note(tr!("taking it for input, or replacing it, would lose someone's work"))
        .help(help)
}

pub fn out_has_only_copy(out: &Path) -> Diagnostic {
    let out = out.display();
    Diagnostic::error(
        "out-has-only-copy",
        tr!("--out {out} was rewritten in place, and its record has the only copy of its files", out),
    )
    .help(tr!("choose another directory, or empty this one; `vpt restore {out}` brings its files back", out))
}

pub fn record_too_large(name: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(
        "record-too-large",
        tr!("{name} would be larger than vpt's limit of {limit} bytes", name, limit = grouped(limit)),
    )
    .note(tr!("it holds every file that vpt changes or leaves out, those of earlier builds too"))
    .help(tr!("have the bundler empty the directory before it builds"))
}

pub fn through_symlink(link: &Path, file: &str) -> Diagnostic {
    Diagnostic::error(
        "through-symlink",
        tr!("changing {file} would write through the symbolic link {link}", file, link = link.display()),
    )
    .help(tr!("replace the link with a copy, or write to a plain directory with --out"))
}

pub fn damaged_record(file: &str) -> Diagnostic {
    Diagnostic::error("damaged-record", tr!("{file} is damaged, or was written by a later version of vpt", file))
        .help(tr!("update vpt, or put back the file as it was; if the directory is a build, empty it and build again"))
}
