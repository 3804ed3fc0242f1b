//! A stand-in for Wikivoyage on loopback, with one generated page.

use std::convert::Infallible;

use anyhow::Result;
use hyper::{Request, Response, StatusCode};
use serde_json::json;
use tokio::task::JoinSet;

use crate::loopback;

pub const HOTEL: &str = "Imaginary Inn";
pub const RESTAURANT: &str = "Imaginary Kitchen";

pub struct StandIn {
    guide_url: String,
    absent_url: String,
    _serving: JoinSet<()>,
}

impl StandIn {
    pub async fn start(bytes: usize) -> Result<Self> {
        let page = json!({
            "ns": 0,
            "title": "Samarkand",
            "fullurl": "https://wikivoyage.example/wiki/Samarkand",
            "revisions": [{"slots": {"main": {"content": wikitext(bytes)}}}],
        });
        let found = json!({"query": {"pages": [page]}}).to_string();
        let (url, serving) = loopback::serve(move |request: Request<_>| {
            let is_asked = request.uri().query().is_some_and(|query| query.contains("Samarkand"));
            let mut reply =
                Response::new(if is_asked { &found } else { r#"{"query": {"pages": []}}"# }.to_owned());
            if request.uri().path() != "/guide" {
                *reply.status_mut() = StatusCode::NOT_FOUND;
            }
            std::future::ready(Ok::<_, Infallible>(reply))
        })
        .await?;
        Ok(Self { guide_url: format!("{url}guide"), absent_url: url, _serving: serving })
    }

    /// Every source points here, so that no real one is called.
    pub fn settings(&self) -> [(&str, &str); 6] {
        [
            ("CARAVAN_OFFLINE", "false"),
            ("CARAVAN_SOURCES__WIKIVOYAGE_URL", &self.guide_url),
            ("CARAVAN_SOURCES__WIKIDATA_URL", &self.absent_url),
            ("CARAVAN_SOURCES__FRANKFURTER_URL", &self.absent_url),
            ("CARAVAN_SOURCES__RATES_FALLBACK_URL", &self.absent_url),
            ("CARAVAN_SOURCES__RATES_MIRROR_URL", &self.absent_url),
        ]
    }
}

/// About so many bytes of invented listings, scattered over the town.
fn wikitext(bytes: usize) -> String {
    const SECTIONS: [(&str, &str); 4] =
        [("See", "Imaginary Tower"), ("Do", "Imaginary Workshop"), ("Eat", RESTAURANT), ("Sleep", HOTEL)];
    let mut text = String::from("'''Samarkand''' is a city in [[Uzbekistan]].\n");
    let mut number = 0;
    for (index, (heading, name)) in SECTIONS.into_iter().enumerate() {
        text += &format!("\n=={heading}==\n");
        while text.len() < bytes * (index + 1) / SECTIONS.len() {
            number += 1;
            let degrees = |from: f64, stride: u32| from + f64::from(number * stride % 601) / 1e4;
            text += &format!(
                "* {{{{{}\n| name={name} {number} | address={number} Example Street | lat={:.4} | long={:.4}\n\
                 | hours=09:00-22:00 | price=US${} | lastedit=2026-05-06\n\
                 | content=A '''restored''' house from the time of [[Timurid Empire|Timur]], with a shaded \
                 courtyard, {{{{km|2}}}} from the station.\n}}}}\n",
                heading.to_lowercase(),
                degrees(39.625, 37),
                degrees(66.946, 101),
                10 + number % 90,
            );
        }
    }
    text + "\n{{IsPartOf|Uzbekistan}}\n{{usablecity}}\n{{geo|39.655|66.976}}\n"
}
