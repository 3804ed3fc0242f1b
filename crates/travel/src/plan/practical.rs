//! What is known about a trip besides its sights: airports, clocks and holidays, and where the data ends.

use jiff::civil::Date;

use super::{
    Candidate, Day, Origin, Outline,
    moving::{self, overland_km},
    text::{self, duration, list, short_date},
    town::Town,
};
use crate::guide::Guide;
use crate::{Country, Holiday, Lang, Place, PlaceKind};

const FAR_AIRPORT_KM: f64 = 60.0;
const HERITAGE_SHOWN: usize = 6;
const SUGGESTED: usize = 3;
const SUGGESTION_KM: f64 = 400.0;

pub(super) fn facts(outline: &Outline) -> Vec<String> {
    let assumed = || Country::by_code("JP").filter(|_| outline.lang() == Lang::Ja).map(Country::place);
    let origin = outline.request.origin.or_else(assumed);
    let mut facts = airports(outline, origin);
    if facts.is_empty() {
        facts.extend(overland(outline));
    }
    facts.extend(clocks(outline, origin));
    facts.extend(holidays(outline));
    facts
}

/// Says which towns have no sights or too few, and gives what is known instead.
pub(super) fn gaps(outline: &Outline, pools: &[Vec<Candidate>], days: &[Day]) -> Vec<String> {
    let (lang, towns) = (outline.lang(), &outline.route.towns);
    let is_unknown =
        |pool: &[Candidate]| pool.iter().all(|it| it.stop.origin == Origin::Gazetteer || it.day_trip);
    let unknown = towns.iter().zip(pools).filter(|(town, pool)| {
        town.guide.is_none() && town.place.kind != PlaceKind::Site && is_unknown(pool)
    });
    let unknown: Vec<&Town> = unknown.map(|(town, _)| town).collect();
    let mut notes = Vec::new();
    let free_day = days[..days.len() - 1]
        .iter()
        .skip(1)
        .find(|day| day.stops.is_empty() && day.free_time && day.journey.is_none());
    let free_in = free_day.and_then(|day| towns.iter().find(|town| town.name(lang) == day.town));
    if let Some(first) = unknown.first() {
        let names = list(unknown.iter().map(|town| town.name(lang)), lang);
        notes.push(say!(
            lang,
            "{names}は内蔵ガイドに未収録で、Wikivoyageの掲載情報も得られなかったため、街の見どころは提案できません。",
            "No sights are known in {names}: there is nothing in the built-in guide, and no Wikivoyage listings were available.",
        ));
        if unknown.iter().all(|town| !town.sites.is_empty()) {
            // The town is only a bed for the site, so other sights and towns are beside the point.
            return notes;
        }
        notes.extend(heritage(first.place.country, lang));
    } else if let Some(name) = free_in.map(|town| town.name(lang)) {
        notes.push(say!(
            lang,
            "{name}で紹介できる見どころを回りきるため、残りは自由行動にしています。",
            "The stay outlasts the sights known in {name}, so the remaining time is left free.",
        ));
    }
    notes.extend(unknown.first().copied().or(free_in).and_then(|town| nearest_covered(town, towns, lang)));
    notes
}

fn heritage(country: &Country, lang: Lang) -> Option<String> {
    let sites = country.heritage.iter().take(HERITAGE_SHOWN).copied().collect::<Vec<_>>().join("; ");
    let name = country.name.get(lang);
    (!sites.is_empty()).then(|| {
        say!(
            lang,
            "{name}国内の世界遺産の例（英語名、出典：The World Factbook）：{sites}",
            "World Heritage sites across the country ({name}; from The World Factbook) include: {sites}.",
        )
    })
}

fn nearest_covered(town: &Town, route: &[Town], lang: Lang) -> Option<String> {
    let is_off_route = |other: &Town| route.iter().all(|on| on.place != other.place);
    let mut covered = Town::covered(town.place.country);
    if !covered.iter().any(is_off_route) {
        // Each country's file is parsed when first used, so only the nearest are opened.
        let mut countries: Vec<_> = Guide::countries().collect();
        countries.sort_by_key(|country| country.place().position.distance_km(town.base) as u32);
        covered = countries.into_iter().take(SUGGESTED + 1).flat_map(Town::covered).collect();
    }
    covered.retain(is_off_route);
    covered.sort_by_key(|other| other.km_to(town) as u32);
    let near = covered
        .iter()
        .enumerate()
        .take_while(|(rank, it)| (*rank == 0 && town.guide.is_none()) || it.km_to(town) < SUGGESTION_KM);
    let names = near.take(SUGGESTED).map(|(_, other)| {
        let (name, km) = (other.name(lang), crate::format_number(other.km_to(town), 2));
        say!(lang, "{name}（約{km}km）", "{name} ({km} km)")
    });
    let names = Some(list(names, lang)).filter(|names| !names.is_empty())?;
    Some(say!(
        lang,
        "内蔵ガイドにある最寄りの行き先は{names}です。行き先に加えると旅程に組み込みます。",
        "Nearest in the built-in guide, should you want to add a destination: {names}.",
    ))
}

fn airports(outline: &Outline, origin: Option<Place>) -> Vec<String> {
    let (lang, towns) = (outline.lang(), &outline.route.towns);
    let airport = |town: &Town, is_arrival: bool| {
        let is_overland = origin.map_or(outline.nights() == 0, |origin| {
            origin.country == town.place.country
                && town.place.kind != PlaceKind::Island
                && origin.position.distance_km(town.base) < overland_km(origin.country, origin.country)
        });
        let airport = town.place.arrival_airport().filter(|_| !is_overland)?;
        let (label, name, km) =
            (airport.label(lang), town.name(lang), airport.position.distance_km(town.base));
        let mut text = label;
        if km > FAR_AIRPORT_KM {
            let km = crate::format_number(km, 2);
            text += &say!(lang, "、{name}から約{km}km", ", about {km} km from {name}");
        }
        let is_abroad = origin.is_none_or(|origin| origin.country != town.place.country);
        if let Some(gateway) =
            town.place.gateway_airport().filter(|_| is_arrival && is_abroad && !airport.is_gateway)
        {
            let gateway = gateway.label(lang);
            text += &say!(lang, "。便がなければ{gateway}経由", "; the nearest main gateway is {gateway}");
        }
        Some((airport.code, text))
    };
    let (arrival, departure) = (airport(&towns[0], true), airport(&towns[towns.len() - 1], false));
    let departure = departure.filter(|(code, _)| arrival.as_ref().is_none_or(|(first, _)| first != code));
    let arrival = arrival.map(|(_, text)| say!(lang, "到着：{text}", "Arrive at: {text}"));
    arrival
        .into_iter()
        .chain(departure.map(|(_, text)| say!(lang, "帰路：{text}", "Leave from: {text}")))
        .collect()
}

/// The way from a stated town of origin, when it needs no flight.
fn overland(outline: &Outline) -> Option<String> {
    let (lang, origin) = (outline.lang(), outline.request.origin.filter(|it| it.kind == PlaceKind::City)?);
    let way = moving::journey(&Town::at(origin), &outline.route.towns[0], lang);
    let (from, text) = (&way.from, text::journey(&way, lang));
    (way.km > 0).then(|| say!(lang, "{from}から：{text}", "From {from}: {text}"))
}

/// One line for each offset on the route.
fn clocks(outline: &Outline, origin: Option<Place>) -> Vec<String> {
    let (lang, dated) = (outline.lang(), outline.date(0).or(outline.month().map(|it| it.last_of_month())));
    let offset = |place: Place| Some(place.utc_offset(dated.unwrap_or(outline.today))?.seconds() / 60);
    let mut zones: Vec<_> =
        outline.route.towns.iter().filter_map(|it| Some((it, offset(it.place)?))).collect();
    zones.dedup_by_key(|(_, offset)| *offset);
    let line = |(town, there): (&Town, i32)| {
        let (name, sign, size) = (town.name(lang), if there < 0 { '-' } else { '+' }, there.abs());
        let utc = format!("UTC{sign}{}:{:02}", size / 60, size % 60).replace(":00", "");
        let text = match origin.and_then(|origin| Some((origin, there - offset(origin)?))) {
            None => say!(lang, "{name}は{utc}", "{name} is on {utc}"),
            Some((origin, 0)) if origin.country == town.place.country => return None,
            Some((origin, ahead)) => {
                let (home, gap) = (origin.name.get(lang), duration(ahead.unsigned_abs(), lang));
                match ahead.signum() {
                    0 => {
                        say!(lang, "{name}と{home}の時差はありません", "{name} keeps the same time as {home}")
                    }
                    1 => say!(
                        lang,
                        "{name}は{home}より{gap}進んでいます（{utc}）",
                        "{name} ({utc}) is {gap} ahead of {home}"
                    ),
                    _ => say!(
                        lang,
                        "{name}は{home}より{gap}遅れています（{utc}）",
                        "{name} ({utc}) is {gap} behind {home}"
                    ),
                }
            }
        };
        let shifts = |place: Place| {
            let [winter, summer] =
                [1, 7].map(|month| place.utc_offset(jiff::civil::date(outline.today.year(), month, 15)));
            winter != summer
        };
        Some(match dated.is_none() && origin.into_iter().chain([town.place]).any(shifts) {
            true => say!(
                lang,
                "時差：{text}。夏時間の有無で変わります",
                "Time: {text} today; daylight saving changes this"
            ),
            false => say!(lang, "時差：{text}", "Time: {text}"),
        })
    };
    zones.into_iter().filter_map(line).collect()
}

fn holidays(outline: &Outline) -> Option<String> {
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
    let names = found.iter().map(|holiday| {
        let (date, name) =
            (short_date(holiday.date, lang), lang.pick(holiday.name.ja.unwrap_or_default(), holiday.name.en));
        let unsure = if holiday.estimated {
            lang.pick("（前後する場合あり）", ", may move by a day")
        } else {
            ""
        };
        say!(lang, "{date}{name}{unsure}", "{name} ({date}{unsure})")
    });
    let names = list(names, lang);
    Some(match names.is_empty() {
        true => say!(lang, "{when}：なし", "{when}: none"),
        false => say!(
            lang,
            "{when}：{names}。休業や混雑にご注意ください",
            "{when}: {names}; expect closures and crowds"
        ),
    })
}
