//! The time difference.

use jiff::{ToSpan, civil::Date};

use crate::plan::{
    Outline,
    text::{duration, short_date},
    town::Town,
};
use crate::{Lang, Place};

/// One line for each offset on the route.
pub(super) fn lines(outline: &Outline, origin: Option<Place>) -> Vec<String> {
    let dates = match outline.month() {
        Some(first) => Some((first, first.last_of_month())),
        None => outline.date(0).zip(outline.date(outline.nights() as usize)),
    };
    let mut towns: Vec<&Town> = outline.route.towns.iter().collect();
    towns.dedup_by_key(|town| offset(town.place, dates.map_or(outline.today, |(first, _)| first)));
    let line = |town| Clock { town, origin, lang: outline.lang() }.line(dates, outline.today);
    towns.into_iter().filter_map(line).collect()
}

/// A town's time against that of the origin, or against UTC when there is none.
struct Clock<'a> {
    town: &'a Town,
    origin: Option<Place>,
    lang: Lang,
}

impl Clock<'_> {
    fn line(&self, dates: Option<(Date, Date)>, today: Date) -> Option<String> {
        let lang = self.lang;
        let (first, last) = dates.unwrap_or((today, today.saturating_add(1.year())));
        let ahead = self.ahead(first)?;
        let mut days = first.series(1.day()).take_while(|day| *day <= last);
        let change = days.find(|day| self.ahead(*day) != Some(ahead));
        let is_domestic = self.origin.is_some_and(|origin| origin.country == self.town.place.country);
        if is_domestic && ahead == 0 && change.is_none() {
            return None;
        }
        let text = self.sentence(first)?;
        Some(match change {
            None => say!(lang, "時差：{text}", "Time: {text}"),
            Some(_) if dates.is_none() => say!(
                lang,
                "時差：{text}。夏時間の有無で変わります",
                "Time: {text} today; daylight saving changes this"
            ),
            Some(day) => {
                let (date, then) = (short_date(day, lang), self.sentence(day)?);
                say!(
                    lang,
                    "時差：{text}。{date}に時刻が切り替わったあとは、{then}",
                    "Time: {text}. Clocks change on {date}, after which {then}"
                )
            }
        })
    }

    fn ahead(&self, date: Date) -> Option<i32> {
        Some(offset(self.town.place, date)? - self.origin.map_or(Some(0), |origin| offset(origin, date))?)
    }

    fn sentence(&self, date: Date) -> Option<String> {
        let (lang, there, ahead) = (self.lang, offset(self.town.place, date)?, self.ahead(date)?);
        let (name, sign, size) = (self.town.name(lang), if there < 0 { '-' } else { '+' }, there.abs());
        let utc = format!("UTC{sign}{}:{:02}", size / 60, size % 60).replace(":00", "");
        let Some(origin) = self.origin else {
            return Some(say!(lang, "{name}は{utc}", "{name} is on {utc}"));
        };
        let (home, gap) = (origin.name.get(lang), duration(ahead.unsigned_abs(), lang));
        Some(match ahead {
            0 => say!(lang, "{name}と{home}の時差はありません", "{name} keeps the same time as {home}"),
            1.. => say!(
                lang,
                "{name}は{home}より{gap}進んでいます（{utc}）",
                "{name} ({utc}) is {gap} ahead of {home}"
            ),
            _ => say!(
                lang,
                "{name}は{home}より{gap}遅れています（{utc}）",
                "{name} ({utc}) is {gap} behind {home}"
            ),
        })
    }
}

/// In minutes.
fn offset(place: Place, date: Date) -> Option<i32> {
    Some(place.utc_offset(date)?.seconds() / 60)
}
