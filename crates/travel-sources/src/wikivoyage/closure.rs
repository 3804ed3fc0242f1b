//! Telling a place that has shut from one that is closed on Mondays or has a closed wing.

const LEAD_INS: [&str; 13] = [
    "note:",
    "update:",
    "it's ",
    "it ",
    "this place ",
    "the hotel ",
    "the restaurant ",
    "the museum ",
    "is ",
    "has ",
    "been ",
    "now ",
    "reportedly ",
];
const CLOSURES: [&str; 14] = [
    "permanently closed",
    "temporarily closed",
    "currently closed",
    "closed permanently",
    "closed temporarily",
    "closed indefinitely",
    "closed for good",
    "closed for renovation",
    "closed for restoration",
    "closed for refurbishment",
    "closed until further notice",
    "closed as of",
    "closed since",
    "out of business",
];

/// Only a clause about the place as a whole counts.
pub(super) fn says_closed(text: &str) -> bool {
    text.to_lowercase().split(['.', ';', '!', '(', ')']).any(|clause| {
        let clause = LEAD_INS.iter().fold(clause.trim(), |rest, words| rest.trim_start_matches(words).trim());
        matches!(clause, "closed" | "closed down") || CLOSURES.iter().any(|words| clause.starts_with(words))
    })
}
