//! Prints what is understood of each argument.
//!
//! `cargo run -p travel --example understand -- "3 days in Lisbon"`.

use std::time::Instant;

use travel::{Place, TripRequest};

fn main() {
    let today = jiff::ZonedDateTime::now().date();
    for text in std::env::args().skip(1) {
        let started = Instant::now();
        let request = TripRequest::parse(&text, today);
        let elapsed = started.elapsed();
        let labels = |places: &[Place]| {
            places.iter().map(|place| place.label(request.lang)).collect::<Vec<_>>().join("; ")
        };
        let facts = [
            ("question", request.question().map(|question| question.text)),
            ("to", Some(labels(&request.destinations))),
            ("from", Some(labels(request.origin.as_slice()))),
            ("via", Some(labels(&request.stopovers))),
            ("nights", request.nights.map(|nights| nights.to_string())),
            ("start", request.start.map(|start| format!("{start:?}"))),
            ("travellers", request.travellers.map(|people| people.to_string())),
            ("budget", request.budget.map(|sum| sum.currency.format(sum.amount, request.lang))),
            (
                "convert",
                request.conversion.map(|sum| format!("{} {} to {}", sum.amount, sum.from.code, sum.to.code)),
            ),
            ("interests", Some(request.interests.iter().map(|like| format!("{like:?} ")).collect())),
            ("diet", Some(request.diet.iter().map(|rule| format!("{rule:?} ")).collect())),
        ];
        println!("{text} ({elapsed:.1?})");
        for (name, value) in facts {
            if let Some(value) = value.filter(|value| !value.is_empty()) {
                println!("  {name}: {value}");
            }
        }
    }
}
