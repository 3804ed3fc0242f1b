//! What a reviewer's complaints change.

use travel::guide::FoodDistrict;
use travel_agent::{Brief, Fault};

/// A dish or restaurant that was complained of is left out.
pub(crate) fn was_refused(brief: &Brief, name: &str) -> bool {
    is_named(brief, Fault::Diet, name) || is_off_route(brief, name)
}

pub(crate) fn is_off_route(brief: &Brief, name: &str) -> bool {
    is_named(brief, Fault::Route, name)
}

/// After one complaint every district is read for the diet, or its replacement would draw the next.
pub(crate) fn minds_diet(brief: &Brief) -> bool {
    brief.complaints_of(Fault::Diet).next().is_some()
}

/// A district has many kitchens, so one that is known for the wrong food is still better than none.
pub(crate) fn needs_warning(brief: &Brief, district: &FoodDistrict) -> bool {
    let is_at_odds = brief.request.diet.iter().any(|&diet| district.is_at_odds_with(diet));
    minds_diet(brief) && (is_at_odds || is_named(brief, Fault::Diet, district.name.get(brief.lang)))
}

fn is_named(brief: &Brief, fault: Fault, name: &str) -> bool {
    brief.complaints_of(fault).any(|complaint| complaint.name.as_deref() == Some(name))
}
