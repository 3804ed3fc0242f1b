//! The crate through its public API.

mod accuracy;
mod blackboards;
mod countries;
mod facts;
mod guide;
mod hostile_text;
mod labels;
mod plan;
mod questions;

use jiff::civil::{Date, date};
use travel::TripRequest;

const TODAY: Date = date(2027, 1, 2);

fn parse(text: &str) -> TripRequest {
    TripRequest::parse(text, TODAY)
}

fn destination_names(request: &TripRequest) -> Vec<&'static str> {
    request.destinations.iter().map(|place| place.name.en).collect()
}
