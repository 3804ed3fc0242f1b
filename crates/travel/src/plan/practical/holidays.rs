//! Public holidays on the trip's dates, or in its month.

use jiff::civil::Date;

use crate::plan::{
    Outline,
    text::{date_range, list},
};
use crate::{Holiday, Lang};

pub(super) fn line(outline: &Outline) -> Option<String> {
    let lang = outline.lang();
    let (mut found, mut day): (Vec<Holiday>, usize) = (Vec::new(), 0);
    for town in &outline.route.towns {
        let last = day + town.nights as usize;
        let month = outline.month().map(|first| (first, first.last_of_month()));
        let (from, to): (Date, Date) = month.or(outline.date(day).zip(outline.date(last)))?;
        if !Holiday::KNOWN.contains(&from)
            || !Holiday::KNOWN.contains(&to)
            || town.place.country.holidays(Holiday::KNOWN).is_empty()
        {
            return Some(say!(
                lang,
                "祝日：この日程のデータはありません",
                "Public holidays: not known for these dates"
            ));
        }
        found.extend(town.place.country.holidays(from..=to));
        day = last;
    }
    // One name a date is enough, and in Japanese it has to be one that the data can say.
    found.sort_by_key(|holiday| (holiday.date, holiday.name.ja.is_none()));
    found.dedup_by_key(|holiday| holiday.date);
    let when = match outline.month() {
        Some(_) => lang.pick("この月の祝日", "Public holidays that month"),
        None => lang.pick("旅行中の祝日", "Public holidays on your dates"),
    };
    let runs = found.chunk_by(|a, b| a.name == b.name && a.date.tomorrow().ok() == Some(b.date));
    let names = list(runs.map(|run| label(run, lang)), lang);
    Some(match names.is_empty() {
        true => say!(lang, "{when}：なし", "{when}: none"),
        false => say!(
            lang,
            "{when}：{names}。休業や混雑にご注意ください",
            "{when}: {names}; expect closures and crowds"
        ),
    })
}

/// One holiday, which may last for several days.
fn label(days: &[Holiday], lang: Lang) -> String {
    let (first, last) = (days[0], days[days.len() - 1]);
    let dates = date_range(first.date, last.date, lang);
    let name = lang.pick(first.name.ja.unwrap_or_default(), first.name.en);
    let unsure =
        if first.estimated { lang.pick("（前後する場合あり）", ", may move by a day") } else { "" };
    say!(lang, "{dates}{name}{unsure}", "{name} ({dates}{unsure})")
}
