//! When a trip starts.

use jiff::{
    ToSpan,
    civil::{Date, Weekday},
};

use super::{
    Start,
    named_days::named_day,
    numbers::{Number, in_figures},
    refusal::is_refused,
    text::{Text, ends, skip, skip_back, skip_back_optional, skip_optional, starts},
    weekdays::days_to_weekday,
};

const MONTHS: [&str; 12] = [
    "january|jan",
    "february|feb",
    "march|mar",
    "april|apr",
    "may",
    "june|jun",
    "july|jul",
    "august|aug",
    "september|sept|sep",
    "october|oct",
    "november|nov",
    "december|dec",
];
const HOLIDAY_MONTHS: [(&str, i8); 4] = [
    ("golden week|ゴールデンウィーク|gw", 5),
    ("お盆|夏休み", 8),
    ("シルバーウィーク", 9),
    ("christmas|xmas|クリスマス|年末|年越し", 12),
];
const UNTIL: &str = "-|~|to|until|till|through|thru|から|より";
const LEAVING: &str = "leaving|leave|departing|back|home|returning|return|out|until|till|to";
const ORDINAL: &str = "st|nd|rd|th";

/// The start, and the nights if a last day is given too.
pub(super) fn dates(text: &Text, numbers: &[Number], today: Date) -> (Option<Start>, Option<u32>) {
    let mut days = numbers.iter().filter_map(|number| written_day(number, today));
    let Some(first) = days.next() else {
        let start = relative_day(text, numbers, today).or_else(|| named_day(text, today)).map(Start::Date);
        return (start.or_else(|| month(text, numbers, today)), None);
    };
    let Some(start) = first.on_or_after(today) else { return (None, None) };
    let end = first.last_day.and_then(|day| WrittenDay { day, ..first }.on_or_after(start));
    let end = end.or_else(|| days.find_map(|day| day.on_or_after(start).filter(|&end| end > start)));
    let end = end.or_else(|| numbers.iter().find_map(|number| leaving_day(number, start)));
    let nights = end.and_then(|end| u32::try_from((end - start).get_days()).ok());
    (Some(Start::Date(start)), nights.filter(|nights| (1..=120).contains(nights)))
}

/// A last day with no month of its own, as in "arriving on 3 May and leaving on the 7th".
fn leaving_day(number: &Number, start: Date) -> Option<Date> {
    let before = skip_back_optional(skip_back(number.before, "the")?, "on");
    let is_last = ends(before, LEAVING) && starts(number.after, ORDINAL);
    let day = i8::try_from(number.count(31).filter(|_| is_last)?).ok()?;
    start.series(1.day()).skip(1).take(31).find(|date| date.day() == day)
}

#[derive(Clone, Copy)]
struct WrittenDay {
    year: Option<i16>,
    month: i8,
    day: i8,
    /// The end of a range within the month, as in "March 5-8".
    last_day: Option<i8>,
}

impl WrittenDay {
    fn on_or_after(self, earliest: Date) -> Option<Date> {
        let in_year = |year| Date::new(year, self.month, self.day).ok();
        match self.year {
            Some(year) => in_year(year),
            None => (earliest.year()..).take(5).filter_map(in_year).find(|&date| date >= earliest),
        }
    }
}

/// The date that starts at this number, or whose month name stands right before it.
fn written_day(number: &Number, today: Date) -> Option<WrittenDay> {
    if number.is_article || ends(number.before, "/") {
        return None;
    }
    if let Some(year) = as_year(number.value) {
        let (month, rest) = small_number(skip(number.after, "-|/|年")?)?;
        let (day, rest) = small_number(skip(rest, "-|/|月")?)?;
        return Some(WrittenDay { year: Some(year), month, day, last_day: range_end(rest).map(|end| end.0) });
    }
    let first = i8::try_from(number.count(31)?).ok()?;
    let (month, day, rest) = if let Some((day, rest)) = skip(number.after, "月|/").and_then(small_number) {
        let is_date = starts(number.after, "/") || starts(rest, "日|~|-") && !starts(rest, "日間");
        is_date.then_some(if first > 12 { (day, first, rest) } else { (first, day, rest) })?
    } else if starts(number.after, "日") && !starts(number.after, "日間") {
        let ahead = [("今月", 0), ("来月", 1)]
            .iter()
            .find(|(word, _)| ends(skip_back_optional(number.before, "の"), word))?
            .1;
        (today.checked_add(ahead.months()).ok()?.month(), first, number.after)
    } else if let Some(month) = month_before(number) {
        (month, first, number.after)
    } else {
        let rest = range_end(number.after).map_or(number.after, |end| end.1);
        let rest = skip_optional(skip_optional(rest, ORDINAL), "of");
        let (month, rest) =
            MONTHS.iter().zip(1..).find_map(|(names, month)| Some((month, skip(rest, names)?)))?;
        let last_day = range_end(number.after).map(|end| end.0);
        return Some(WrittenDay { year: year_in(rest), month, day: first, last_day });
    };
    let end = range_end(rest);
    Some(WrittenDay {
        year: year_in(end.map_or(rest, |end| end.1)),
        month,
        day,
        last_day: end.map(|end| end.0),
    })
}

fn month_before(number: &Number) -> Option<i8> {
    let before = skip_back_optional(number.before, ".|the");
    let is_count = starts(number.after, "days|day|nights|night|weeks|week|people|adults|of us");
    MONTHS.iter().zip(1..).find(|(names, _)| !is_count && ends(before, names)).map(|(_, month)| month)
}

/// The bare day that closes a range, as in "5-8" or "5日から8日まで".
fn range_end(text: &str) -> Option<(i8, &str)> {
    let text = skip_optional(skip_optional(text, ORDINAL), "日");
    let (day, rest) = small_number(skip(text, UNTIL)?)?;
    (!starts(rest, "月|/|泊|日間|週間|人|名|nights|days")).then_some((day, rest))
}

fn small_number(text: &str) -> Option<(i8, &str)> {
    let (value, rest) = in_figures(text).filter(|(value, _)| (1.0..=31.0).contains(value))?;
    Some((value as i8, rest.trim_start_matches(' ')))
}

fn as_year(value: f64) -> Option<i16> {
    (2020.0..2100.0).contains(&value).then_some(value as i16)
}

fn year_in(text: &str) -> Option<i16> {
    let (value, rest) = in_figures(skip_optional(skip_optional(text, ORDINAL), ",|/"))?;
    as_year(value).filter(|_| !starts(rest.trim_start(), "dollars|euros|pounds|usd|eur|gbp|€"))
}

fn relative_day(text: &Text, numbers: &[Number], today: Date) -> Option<Date> {
    let until = |weekday| i64::from(today.weekday().until(weekday));
    let words = [
        ("day after tomorrow|明後日|あさって", 2),
        ("tomorrow|明日から|明日の|明日、|明日は|明日出発|あした", 1),
        ("today|tonight|今日から|今夜", 0),
        ("next weekend|来週末|来週の週末|来週の土", until(Weekday::Saturday) + 7),
        ("this weekend|今週末|今度の週末|今度の土", until(Weekday::Saturday)),
    ];
    let named = words.iter().find(|(phrases, _)| text.has(phrases)).map(|&(_, days)| days);
    let counted = || {
        numbers.iter().find_map(|number| {
            let in_weeks = starts(number.after, "週間後|weeks from now")
                || (ends(number.before, "in") && starts(number.after, "weeks|week"));
            let unit = if in_weeks { 7 } else { starts(number.after, "日後|days from now").then_some(1)? };
            Some(i64::from(number.count(366)? * unit))
        })
    };
    today.checked_add(named.or_else(|| days_to_weekday(text, today)).or_else(counted)?.days()).ok()
}

fn month(text: &Text, numbers: &[Number], today: Date) -> Option<Start> {
    let in_figures = numbers.iter().find_map(|number| {
        let rest = skip(number.after, "月")?;
        let month = number.count(12).filter(|&month| month > 0 && !is_refused("", rest))?;
        let year =
            skip_back(number.before, "年|年の").and_then(|before| before.get(before.len().checked_sub(4)?..));
        Some((month as i8, year.and_then(year_in)))
    });
    let by_name = || {
        let mentions =
            MONTHS.iter().zip(1..).flat_map(|(names, month)| text.find(names).map(move |span| (span, month)));
        let months = mentions.filter(|(span, _)| {
            let has_cue =
                ends(text.before(span.start), "in|early|mid|mid-|late|next|this|of|for|during|around|,|:");
            let is_avoided = is_refused(skip_back_optional(text.before(span.start), "in"), "");
            !is_avoided && (has_cue && !starts(text.after(span.end), "be|i|we|have") || span.len() > 3)
        });
        months.min_by_key(|(span, _)| span.start).map(|(span, month)| (month, year_in(text.after(span.end))))
    };
    let by_holiday =
        || HOLIDAY_MONTHS.iter().find(|(names, _)| text.has(names)).map(|&(_, month)| (month, None));
    if let Some((month, year)) = in_figures.or_else(by_name).or_else(by_holiday) {
        let is_next_year = month < today.month() || text.has("next year|来年");
        return Some(Start::Month { year: year.unwrap_or(today.year() + i16::from(is_next_year)), month });
    }
    let spans = [
        ("再来月", 2.months()),
        ("next month|来月", 1.month()),
        ("next week|来週", 1.week()),
        ("this month|今月", 0.days()),
    ];
    let date = today.checked_add(spans.iter().find(|(phrases, _)| text.has(phrases))?.1).ok()?;
    Some(Start::Month { year: date.year(), month: date.month() })
}
