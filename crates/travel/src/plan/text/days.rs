//! The days of the answer.

use super::{Page, date_range, details, duration};
use crate::plan::{
    Day, Journey, Origin, Stop,
    timetable::{end_of, is_lunch_between},
};
use crate::{Country, Lang, Place, PlaceKind, markdown::plain};

const AREAS_IN_TITLE: usize = 3;
const FAR_KM: u32 = 50;

impl<'a> Page<'a> {
    pub(super) fn days(&mut self) {
        let (plan, lang) = (self.plan, self.lang);
        if plan.stops().next().is_none() && plan.stays.len() == 1 {
            return;
        }
        let is_mixed = plan.stops().any(|stop| stop.origin == Origin::Listing);
        if plan.stops().next().is_some() {
            self.paragraph(&legend(is_mixed, plan.stops().any(|stop| stop.top), lang));
        }
        let is_idle = |day: &Day| day.stops.is_empty() && day.journey.is_none();
        let mut index = 0;
        for run in plan.days.chunk_by(|a, b| is_idle(a) && is_idle(b)) {
            let (day, is_last) = (&run[0], index + run.len() == plan.days.len());
            self.heading(&plain(&run_title(run, index, lang)));
            let mut items: Vec<String> = Vec::new();
            if let Some(it) = &day.journey {
                let (from, to, way) = (plain(&it.from), plain(&day.town), journey(it, lang));
                items.push(say!(
                    lang,
                    "朝 {from}から{to}へ移動。{way}",
                    "Morning: travel from {from} to {to}. {way}"
                ));
            }
            items.extend(way_out(day, lang));
            let (evening, daytime): (Vec<_>, Vec<_>) = day.stops.iter().partition(|stop| stop.evening);
            for (place, stop) in daytime.iter().enumerate() {
                if place > 0 && is_lunch_between(daytime[place - 1], stop) {
                    items.push(say!(lang, "昼食", "Lunch"));
                }
                items.push(self.stop(stop, is_mixed));
            }
            if day.free_time && !(is_last && !daytime.is_empty() && plan.nights > 0) {
                items.push(free_time(daytime.last().copied(), lang).to_owned());
            }
            items.extend(evening.iter().map(|stop| self.stop(stop, is_mixed)));
            if day.day_trip && !is_last {
                items.push(way_back(day, lang));
            }
            if is_last && plan.nights > 0 {
                items.push(match (run.len(), day.day_trip) {
                    (1, false) => say!(lang, "午後、帰路へ", "Leave in the afternoon"),
                    (1, true) => say!(lang, "戻り次第、帰路へ", "Leave once you are back"),
                    _ => say!(lang, "最終日の午後、帰路へ", "Leave on the last afternoon"),
                });
            }
            self.bullets(items);
            index += run.len();
        }
    }

    fn stop(&mut self, stop: &'a Stop, is_mixed: bool) -> String {
        let lang = self.lang;
        let (time, name, length) =
            (stop.start.strftime("%H:%M"), plain(&stop.name), duration(stop.minutes, lang));
        let star = if stop.top { "★" } else { "" };
        let mut line =
            say!(lang, "{time} {star}**{name}** （{length}）", "{time} {star}**{name}** ({length})");
        let bare = lang.pick(
            "詳しい情報がないため、行き方と所要時間は別途ご確認ください。",
            "Only its rough position is known: check how to get there and how long it takes.",
        );
        if let Some(about) = stop.about.as_deref().or((stop.origin == Origin::Gazetteer).then_some(bare)) {
            line += &format!("{}{}", lang.pick("", " "), plain(about));
        }
        if stop.translated {
            line += lang.pick("（AI訳）", " (machine-translated)");
        }
        if is_mixed {
            let source = if stop.origin == Origin::Listing {
                "Wikivoyage"
            } else {
                lang.pick("内蔵ガイド", "guide")
            };
            line += &say!(lang, "〔{source}〕", " ({source})");
        }
        line += &format!(" {}", self.map_link(&stop.map_url));
        line + &stop.details.iter().map(|it| format!("\n  - {}", details(it, lang))).collect::<String>()
    }
}

/// `Day 2: Lisbon (Belém)`, with no date.
pub(in crate::plan) fn day_title(day: &Day, index: usize, lang: Lang) -> String {
    let (number, subject) = (index + 1, subject(day, lang));
    say!(lang, "{number}日目 {subject}", "Day {number}: {subject}")
}

pub(in crate::plan) fn journey(journey: &Journey, lang: Lang) -> String {
    let (km, time) = (crate::format_number(journey.km.into(), 2), duration(journey.minutes, lang));
    match journey.by_air {
        true => say!(
            lang,
            "直線で約{km}km。飛行機なら空港への行き来を含めて{time}ほどが目安です。",
            "About {km} km in a straight line; by air, allow roughly {time} door to door."
        ),
        false => say!(
            lang,
            "直線で約{km}km、{time}ほどが目安です。",
            "About {km} km in a straight line; allow roughly {time}."
        ),
    }
}

/// The title of one day, or of several free ones in a row.
fn run_title(run: &[Day], index: usize, lang: Lang) -> String {
    let (first, last, subject) = (index + 1, index + run.len(), subject(&run[0], lang));
    let dates = run[0].date.zip(run[run.len() - 1].date).map(|(from, to)| date_range(from, to, lang));
    let dates = dates.map_or(String::new(), |dates| say!(lang, " {dates}", ", {dates}"));
    match run.len() {
        1 => say!(lang, "{first}日目{dates} {subject}", "Day {first}{dates}: {subject}"),
        _ => say!(lang, "{first}〜{last}日目{dates} {subject}", "Days {first} to {last}{dates}: {subject}"),
    }
}

fn subject(day: &Day, lang: Lang) -> String {
    let mut areas: Vec<&str> = Vec::new();
    for area in day.stops.iter().filter(|stop| !stop.evening).filter_map(|stop| stop.area.as_deref()) {
        if area != day.town && !areas.contains(&area) && areas.len() < AREAS_IN_TITLE {
            areas.push(area);
        }
    }
    if areas.is_empty() && day.day_trip {
        areas.extend(day.stops.first().map(|stop| stop.name.as_str()));
    }
    let (town, areas) = (&day.town, areas.join(lang.pick("、", "; ")));
    match (day.day_trip && is_from_a_town(day), areas.is_empty()) {
        (true, true) => say!(lang, "{town}から日帰り", "Day trip from {town}"),
        (true, false) => say!(lang, "{town}から日帰り：{areas}", "Day trip from {town} ({areas})"),
        (false, true) => town.clone(),
        (false, false) => say!(lang, "{town}：{areas}", "{town} ({areas})"),
    }
}

/// A day out on an island or in a region does not leave it.
fn is_from_a_town(day: &Day) -> bool {
    let place = Country::by_code(&day.country).and_then(|country| Place::find_in(&day.town_en, country));
    place.is_none_or(|place| !matches!(place.kind, PlaceKind::Island | PlaceKind::Region))
}

fn way_out(day: &Day, lang: Lang) -> Option<String> {
    let first = day.stops.first().filter(|first| day.day_trip && !first.evening)?;
    let guess = (day.from.duration_until(first.start).as_mins().max(1) as u32).next_multiple_of(15);
    let (time, way) = (day.from.strftime("%H:%M"), duration(first.one_way_minutes.unwrap_or(guess), lang));
    let km = crate::format_number(day.km_out.into(), 2);
    Some(match day.km_out < FAR_KM || first.one_way_minutes.is_some() {
        true => say!(lang, "{time} 出発（片道{way}ほど）", "{time} Set out (roughly {way} each way)"),
        false => say!(
            lang,
            "{time} 出発（直線で約{km}km。片道{way}は距離からの試算で、道や便によっては大幅に延びます）",
            "{time} Set out ({km} km in a straight line; {way} each way is a guess, and it can be much longer)",
        ),
    })
}

fn way_back(day: &Day, lang: Lang) -> String {
    let town = if is_from_a_town(day) { plain(&day.town) } else { lang.pick("宿", "your hotel").to_owned() };
    let back_at = |last: &Stop| end_of(last) + last.one_way_minutes.unwrap_or(day.km_out * 2);
    match day.stops.last().is_some_and(|last| back_at(last) <= 15 * 60) {
        true => say!(lang, "{town}へ戻り、あとは自由行動", "Back to {town}; the rest of the day is free"),
        false => say!(lang, "{town}へ戻る", "Back to {town}"),
    }
}

fn free_time(last: Option<&Stop>, lang: Lang) -> &'static str {
    match last {
        None => lang.pick("自由行動", "Free time"),
        Some(stop) if end_of(stop) <= 13 * 60 => lang.pick("午後は自由行動", "The afternoon is free"),
        Some(_) => lang.pick("このあとは自由行動", "Free time afterwards"),
    }
}

fn legend(is_mixed: bool, has_top: bool, lang: Lang) -> String {
    let sources = match is_mixed {
        true => lang.pick(
            "〔Wikivoyage〕は掲載を確認できた場所、〔内蔵ガイド〕はAIモデル執筆のガイドによる場所です。",
            "Stops marked (Wikivoyage) are listed there; those marked (guide) come from the model-written guide. ",
        ),
        false => lang.pick("見どころはすべて内蔵ガイド（AIモデル執筆）によります。", "All stops come from the built-in, model-written guide. "),
    };
    let star = if has_top { lang.pick("★は必見。", "★ marks a must-see. ") } else { "" };
    say!(
        lang,
        "{sources}{star}時刻は目安なので、営業時間と休みは事前にご確認ください。",
        "{sources}{star}Times are rough: check opening hours and closing days."
    )
}
