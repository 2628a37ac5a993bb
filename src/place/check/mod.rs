//! Refuses output that could not start or could not be uploaded, and warns of what comes close.

mod limits;
mod reach;
mod upload;

pub use self::limits::startup;
use super::placement::Placement;
use crate::base::diagnostic::Diagnostics;

pub fn output(placement: &Placement<'_>, budget: u64, faults: &mut Diagnostics) {
    reach::scripts(placement, faults);
    reach::staying_components(placement, faults);
    limits::sizes(placement, budget, faults);
    limits::preloading(placement, faults);
    upload::needed_files(placement, faults);
    upload::vanishing_files(placement, faults);
    upload::outside_settings(placement, faults);
    upload::build(placement.graph(), faults);
}
