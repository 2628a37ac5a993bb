//! Messages about reading and writing directories.

use std::io;
use std::path::Path;

use super::{Diagnostic, Excerpt, grouped};

pub fn cannot_read(path: &Path, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {}: {cause}", path.display()))
        .help("check that the path exists and that you may read it")
}

pub fn cannot_write(path: &Path, cause: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {cause}", path.display())).help(
        "make sure that there is space and that a file can be written there, then run the command again; \
         nothing has been lost",
    )
}

pub fn name_not_unicode(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("the name of {} is not valid Unicode", path.display())).help("rename the file")
}

pub fn not_utf8(file: &str, at: Excerpt) -> Diagnostic {
    Diagnostic::error(format!("{file} is not UTF-8 text"))
        .at(at)
        .help("it may be GBK or UTF-16; save it as UTF-8, which is all that WeChat reads")
}

pub fn too_large(what: &str, limit: u64) -> Diagnostic {
    Diagnostic::error(format!("{what} is larger than vpt's limit of {} bytes", grouped(limit)))
        .help("give vpt only the bundler's output, and split any file that is this large")
}

pub fn too_many_files(dir: &Path, limit: usize) -> Diagnostic {
    Diagnostic::error(format!("{} holds more than {} files", dir.display(), grouped(limit as u64)))
        .help("give vpt only the bundler's output")
}

pub fn case_clash(first: &str, second: &str) -> Diagnostic {
    Diagnostic::error(format!("{first} and {second} differ only by letter case"))
        .note("on Windows and macOS they are the same name")
        .help("rename one of them")
}

pub fn overlap(dir: &Path, out: &Path) -> Diagnostic {
    Diagnostic::error(format!("--out {} overlaps the input {}", out.display(), dir.display()))
        .help("choose a directory of its own, or leave out --out to work in place")
}

pub fn out_is_input(out: &Path) -> Diagnostic {
    Diagnostic::error(format!("--out {} lies in the input, and holds files that vpt did not write", out.display()))
        .note("vpt cannot tell them from the app's own")
        .help("choose a new directory, or empty this one")
}

pub fn report_inside(report: &Path, dir: &Path) -> Diagnostic {
    Diagnostic::error(format!("the report {} would lie inside {}", report.display(), dir.display()))
        .help("put it beside that directory, where it cannot ship")
}

pub fn not_ours(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} is in the way, and is not what vpt wrote there", path.display()))
        .help("move or delete it, or choose another --out directory")
}

pub fn through_symlink(link: &Path, file: &str) -> Diagnostic {
    Diagnostic::error(format!("changing {file} would write through the symbolic link {}", link.display()))
        .help("replace the link with a copy, or write to a plain directory with --out")
}

pub fn damaged_record(file: &str) -> Diagnostic {
    Diagnostic::error(format!("{file} is damaged, or was written by another version of vpt"))
        .help("empty the directory that holds it and build again")
}
