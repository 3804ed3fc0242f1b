//! Days of the week, as a start and as a length.

use std::ops::Range;

use jiff::civil::Date;

use super::{
    names::is_one_of,
    text::{Text, ends, skip, skip_back_optional, skip_optional, starts},
};

const WEEKDAYS: [&str; 7] = [
    "monday|月曜",
    "tuesday|火曜",
    "wednesday|水曜",
    "thursday|木曜",
    "friday|金曜",
    "saturday|土曜",
    "sunday|日曜",
];
/// Some are other words too, so these never give a start.
const SHORT_WEEKDAYS: [&str; 7] = ["mon", "tue|tues", "wed", "thu|thur|thurs", "fri", "sat", "sun"];
const RUNS: [(&str, u32); 4] = [("木金土日", 3), ("金土日月", 3), ("金土日", 2), ("土日月", 2)];
const TIMES_OF_DAY: &str = "morning|afternoon|evening|night|朝|昼|夕方|夜|午前|午後";
const UNTIL: &str = "-|~|to|until|till|til|through|thru|から";
const RETURN_BEFORE: &str = "back|home|return|returning|leave|leaving|out|until|till";
const RETURN_AFTER: &str = "まで|に帰|帰|には帰|に戻";

/// The nights in "Friday to Monday" or 金曜に着いて日曜に帰る.
pub(super) fn nights_between(text: &Text) -> Option<u32> {
    let mut days: Vec<_> = named(text, &WEEKDAYS).chain(named(text, &SHORT_WEEKDAYS)).collect();
    days.sort_by_key(|(span, _)| span.start);
    let rest = |span: &Range<usize>| {
        skip_optional(skip_optional(skip_optional(text.after(span.end), "日"), "の"), TIMES_OF_DAY)
    };
    let range = days.windows(2).find_map(|pair| {
        let [(first, from), (last, to)] = pair else { return None };
        let is_range = skip(rest(first), UNTIL).is_some_and(|end| text.offset_of(end) == last.start);
        let is_return = ends(skip_back_optional(text.before(last.start), "on|on the"), RETURN_BEFORE)
            || starts(rest(last), RETURN_AFTER);
        let is_return = is_return && !is_one_of(&text.folded[first.clone()], "sun|sat|wed");
        let nights = u32::try_from((to - from).rem_euclid(7)).ok()?;
        (is_range || is_return).then_some(if nights == 0 { 7 } else { nights })
    });
    range.or_else(|| RUNS.iter().find(|(run, _)| text.has(run)).map(|&(_, nights)| nights))
}

fn named(text: &Text, week: &'static [&str; 7]) -> impl Iterator<Item = (Range<usize>, i64)> {
    week.iter().zip(0..).flat_map(|(names, day)| text.find(names).map(move |span| (span, day)))
}

/// "Next Friday" is in next week, which starts on Monday; "this Friday" is the first to come.
pub(super) fn days_to_weekday(text: &Text, today: Date) -> Option<i64> {
    let elapsed = i64::from(today.weekday().to_monday_zero_offset());
    let starts_then = named(text, &WEEKDAYS).filter_map(|(span, day)| {
        let before = skip_back_optional(text.before(span.start), "の");
        let is_return = ends(skip_back_optional(before, "next|this"), "back|home|returning|until|till|by")
            || starts(skip_optional(text.after(span.end), "日"), "まで|に帰|帰");
        let days = match () {
            () if is_return => return None,
            () if ends(before, "再来週") => day - elapsed + 14,
            () if ends(before, "next|来週") => day - elapsed + 7,
            () if ends(before, "this|this coming|今週|今度|次") => (day - elapsed).rem_euclid(7),
            () => return None,
        };
        Some((span.start, days))
    });
    starts_then.min().map(|(_, days)| days)
}
