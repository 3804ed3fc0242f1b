//! Getting there and back.

use crate::plan::{
    Outline,
    moving::{self, overland_km},
    text,
    town::Town,
};
use crate::{Place, PlaceKind};

const FAR_AIRPORT_KM: f64 = 60.0;

pub(super) fn airports(outline: &Outline, origin: Option<Place>) -> Vec<String> {
    let (lang, towns) = (outline.lang(), &outline.route.towns);
    let airport = |town: &Town| {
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
        if let Some(gateway) = town.place.gateway_airport().filter(|_| is_abroad && !airport.is_gateway) {
            let gateway = gateway.label(lang);
            text += &say!(lang, "。便がなければ{gateway}経由", "; the nearest main gateway is {gateway}");
        }
        Some((airport.code, text))
    };
    let (arrival, departure) = (airport(&towns[0]), airport(&towns[towns.len() - 1]));
    let departure = departure.filter(|(code, _)| arrival.as_ref().is_none_or(|(first, _)| first != code));
    let arrival = arrival.map(|(_, text)| say!(lang, "到着：{text}", "Arrive at: {text}"));
    arrival
        .into_iter()
        .chain(departure.map(|(_, text)| say!(lang, "帰路：{text}", "Leave from: {text}")))
        .collect()
}

/// The way from a stated town of origin, when it needs no flight.
pub(super) fn overland(outline: &Outline) -> Option<String> {
    let (lang, origin) = (outline.lang(), outline.request.origin.filter(|it| it.kind == PlaceKind::City)?);
    let way = moving::journey(&Town::at(origin), &outline.route.towns[0], lang);
    let (from, text) = (&way.from, text::journey(&way, lang));
    (way.km > 0).then(|| say!(lang, "{from}から：{text}", "From {from}: {text}"))
}
