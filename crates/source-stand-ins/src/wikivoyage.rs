//! MediaWiki's `action=query`, for page source and geosearch.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use travel::Position;
use url::Url;

use crate::Request;

pub(crate) const PAGES: [(&str, &str); 7] = [
    ("Albanian phrasebook", include_str!("../pages/albanian-phrasebook.wikitext")),
    ("Lisbon", include_str!("../pages/lisbon.wikitext")),
    ("Lisbon/Alfama", include_str!("../pages/lisbon-alfama.wikitext")),
    ("Lisbon/Baixa", include_str!("../pages/lisbon-baixa.wikitext")),
    ("Lisbon/Belém", include_str!("../pages/lisbon-belem.wikitext")),
    ("Samarkand", include_str!("../pages/samarkand.wikitext")),
    ("Uzbekistan", include_str!("../pages/uzbekistan.wikitext")),
];

type Pages = BTreeMap<String, String>;

pub(crate) fn reply(pages: &Pages, request: &Request) -> Value {
    let required = [("action", "query"), ("format", "json"), ("formatversion", "2")];
    if !required.iter().all(|(key, value)| request.has(key, value)) {
        return error("badvalue");
    }
    if request.list("titles").count() > 50 {
        return error("toomanyvalues");
    }
    let query =
        if request.has("list", "geosearch") { geosearch(pages, request) } else { sources(pages, request) };
    json!({ "batchcomplete": true, "query": query })
}

pub(crate) fn error(code: &str) -> Value {
    json!({ "error": { "code": code, "info": "The stand-in refuses this request." } })
}

fn sources(pages: &Pages, request: &Request) -> Value {
    let (mut found, mut redirects) = (BTreeMap::new(), Vec::new());
    for asked in request.list("titles") {
        let target = pages.get(asked).and_then(|text| text.strip_prefix("#REDIRECT [[")?.strip_suffix("]]"));
        let target = target.filter(|_| request.has("redirects", "1"));
        redirects.extend(target.map(|to| json!({ "from": asked, "to": to })));
        let title = target.unwrap_or(asked);
        found.insert(title, page(title, pages.get(title), request));
    }
    // The real service does not keep the order of the titles either.
    json!({ "redirects": redirects, "pages": found.into_values().rev().collect::<Value>() })
}

fn page(title: &str, wikitext: Option<&String>, request: &Request) -> Value {
    let Some(wikitext) = wikitext else { return json!({ "ns": 0, "title": title, "missing": true }) };
    let mut page = json!({ "ns": 0, "title": title });
    if request.has("prop", "info") && request.has("inprop", "url") {
        let url = Url::parse(&format!("https://wikivoyage.example/wiki/{}", title.replace(' ', "_")));
        page["fullurl"] = url.unwrap().as_str().into();
    }
    if request.has("prop", "revisions") && request.has("rvprop", "content") && request.has("rvslots", "main")
    {
        page["revisions"] = json!([{ "slots": { "main": { "content": wikitext } } }]);
    }
    if request.has("prop", "pageprops") && wikitext.contains("{{disamb}}") {
        page["pageprops"] = json!({ "disambiguation": "" });
    }
    page
}

fn geosearch(pages: &Pages, request: &Request) -> Value {
    let centre = position(request.list("gscoord")).expect("gscoord is LAT|LON");
    let radius: f64 = request.query["gsradius"].parse().unwrap();
    let distances = pages.iter().filter_map(|(title, wikitext)| {
        let geo = position(wikitext.split_once("{{geo|")?.1.split(['|', '}']))?;
        Some((title, geo.distance_km(centre) * 1000.0))
    });
    let mut near: Vec<_> = distances.filter(|(_, metres)| *metres <= radius).collect();
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    let hits = near.into_iter().map(|(title, metres)| json!({ "ns": 0, "title": title, "dist": metres }));
    json!({ "geosearch": hits.collect::<Value>() })
}

fn position<'a>(mut degrees: impl Iterator<Item = &'a str>) -> Option<Position> {
    Some(Position { latitude: degrees.next()?.parse().ok()?, longitude: degrees.next()?.parse().ok()? })
}
