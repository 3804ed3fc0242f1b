//! Planning, the checker and the exports.

mod budgets;
mod checker;
mod economies;
mod everywhere;
mod exports;
mod listings;
mod practical;
mod routes;

use travel::plan::{Choices, Draft, Outline, Plan, check};
use travel::{Listing, TripRequest};

use crate::{TODAY, parse};

fn draft(request: &TripRequest, listings: Vec<Listing>) -> Draft {
    Outline::new(request, request.home(), TODAY).unwrap().draft(&[listings], None)
}

/// A plan that has passed the checker.
fn plan_with(text: &str, listings: Vec<Listing>) -> Plan {
    let plan = draft(&parse(text), listings).plan(&Choices::default());
    assert_eq!(check(&plan), [], "{text}");
    plan
}

fn plan(text: &str) -> Plan {
    plan_with(text, vec![])
}

fn visits(plan: &Plan, name: &str) -> bool {
    plan.stops().any(|stop| stop.name_en.contains(name))
}
