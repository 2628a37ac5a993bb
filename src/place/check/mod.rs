//! Refuses output that could not start or could not be uploaded, and warns of what comes close.

mod declared;
mod limits;
mod plugins;
mod reach;
mod upload;

pub use self::limits::{package_count, startup};
use super::placement::Placement;
use super::settings::Settings;
use super::trial::Remedy;
use crate::base::diagnostic::Diagnostics;

pub fn output(placement: &Placement<'_>, remedies: &[Remedy], settings: &Settings, faults: &mut Diagnostics) {
    faults.keep(declared::pages(placement.graph().project));
    declared::files(placement, settings, faults);
    reach::scripts(placement, faults);
    reach::markup(placement, faults);
    reach::staying_components(placement, faults);
    reach::staying_libraries(placement, faults);
    limits::sizes(placement, remedies, settings, faults);
    plugins::report(placement, settings, faults);
    limits::package_count(&placement.layout.packages, settings, faults);
    limits::preloading(placement, faults);
    upload::needed_files(placement, faults);
    upload::vanishing_files(placement, faults);
    upload::outside_settings(placement, faults);
    upload::exemptions(placement, faults);
    upload::protection(placement, faults);
    upload::build(placement.graph(), faults);
}
