//! Day-by-day plans, their checker and their exports. `docs/plans.md` explains the rules.
//!
//! Planning does no I/O. An [`Outline`] names the towns, so that the caller can fetch their listings;
//! a [`Draft`] holds the candidate places, so that the caller can have them chosen; a [`Plan`] is the result.
//!
//! ```
//! use travel::plan::{Choices, Outline, check};
//!
//! let today = jiff::civil::date(2027, 1, 2);
//! let request = travel::TripRequest::parse("3 days in Samarkand", today);
//! let draft = Outline::new(&request, request.home(), today)?.draft(&[], None);
//! let plan = draft.plan(&Choices::default());
//! assert_eq!(plan.days.len(), 3);
//! assert_eq!(check(&plan), []);
//! # Ok::<(), travel::plan::Refusal>(())
//! ```

/// Formats the sentence of that language.
macro_rules! say {
    ($lang:expr, $ja:literal, $en:literal $(,)?) => {
        match $lang {
            crate::Lang::Ja => format!($ja),
            crate::Lang::En => format!($en),
        }
    };
}

mod budget;
mod candidates;
mod check;
mod data;
mod draft;
mod economy;
mod export;
mod gaps;
mod hotels;
mod likeness;
mod listed;
mod moving;
mod outline;
mod practical;
mod route;
mod schedule;
mod text;
mod timetable;
mod town;

pub use self::{
    budget::{Cost, CostLine, Estimate, Fit, Limit},
    candidates::Candidate,
    check::{Complaint, Rule, check},
    data::{Day, Destination, Details, Hotel, Journey, Kind, Origin, Plan, Point, Stay, Stop},
    draft::{Choices, Draft},
    economy::{Economy, Savings, Shorter},
    export::{to_geojson, to_icalendar},
    outline::{MAX_NIGHTS, Outline, Refusal},
};
