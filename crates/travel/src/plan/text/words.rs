//! Counts, lists and dates in both languages.

use jiff::civil::Date;

use crate::Lang;

pub(in crate::plan) fn nights(count: u32, lang: Lang) -> String {
    counted(count, "泊", "night", lang)
}

pub(in crate::plan) fn people(count: u32, lang: Lang) -> String {
    counted(count, "名", "traveller", lang)
}

pub(super) fn counted(count: u32, counter: &str, noun: &str, lang: Lang) -> String {
    let plural = if count == 1 { "" } else { "s" };
    say!(lang, "{count}{counter}", "{count} {noun}{plural}")
}

pub(in crate::plan) fn duration(minutes: u32, lang: Lang) -> String {
    match (minutes / 60, minutes % 60) {
        (0, minutes) => say!(lang, "{minutes}分", "{minutes} min"),
        (hours, 0) => say!(lang, "{hours}時間", "{hours} h"),
        (hours, 30) => say!(lang, "{hours}時間半", "{hours} h 30 min"),
        (hours, minutes) => say!(lang, "{hours}時間{minutes}分", "{hours} h {minutes} min"),
    }
}

/// `4月3日（土）` or `Sat 3 Apr`.
pub(in crate::plan) fn short_date(date: Date, lang: Lang) -> String {
    let weekday = ["月", "火", "水", "木", "金", "土", "日"][date.weekday().to_monday_zero_offset() as usize];
    lang.pick(format!("{}（{weekday}）", date.strftime("%-m月%-d日")), date.strftime("%a %-d %b").to_string())
}

pub(in crate::plan) fn date_range(first: Date, last: Date, lang: Lang) -> String {
    let (from, to) = (short_date(first, lang), short_date(last, lang));
    if first == last { from } else { say!(lang, "{from}〜{to}", "{from} to {to}") }
}

pub(in crate::plan) fn list(items: impl Iterator<Item = impl Into<String>>, lang: Lang) -> String {
    let items: Vec<String> = items.map(Into::into).collect();
    match (lang, items.split_last()) {
        (Lang::En, Some((last, rest))) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.join("、"),
    }
}
