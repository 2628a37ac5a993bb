//! The table that ends `vpt place`.

use std::fmt::Write;

use crate::diagnostic::grouped;
use crate::host;
use crate::place::Placement;

pub fn summary(placement: &Placement<'_>) -> String {
    let packages = &placement.layout.packages;
    let mut table = String::new();
    for package in packages.ids().filter(|package| packages.is_uploaded_alone(*package)) {
        let bytes = placement.package_bytes(package);
        let _ = writeln!(
            table,
            "{:<20} {:>10} B {:>3}%",
            packages[package].label(),
            grouped(bytes),
            100 * bytes / host::PACKAGE_LIMIT
        );
    }
    table
}
