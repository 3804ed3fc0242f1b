//! The MediaWiki queries of one call.

use futures::future::join_all;
use jiff::civil::Date;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use travel::{Lang, Page, Position};

use super::article::Article;
use crate::{
    Freshness, Source,
    options::web_url,
    service::{DAY, Reply, Service},
    wikitext::one_line,
};

/// Far fewer than the 50 allowed, so that a slow line still delivers some of a big city in time.
const TITLES_PER_REQUEST: usize = 8;
const LARGEST_PAGE_BYTES: usize = 512 << 10;

/// Queries that share a deadline, and what went wrong with them.
pub(crate) struct Visit<'a> {
    service: &'a Service,
    deadline: Instant,
    shortfall: Mutex<Shortfall>,
}

#[derive(Default)]
struct Shortfall {
    unanswered: bool,
    oldest_stale: Option<Date>,
}

pub(super) struct PageSource {
    pub(super) page: Page,
    pub(super) wikitext: String,
    pub(super) is_disambiguation: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Nearby {
    pub(super) title: String,
    /// In metres.
    pub(super) dist: f64,
}

/// An error, which MediaWiki sends with HTTP 200, has no `query`, and so is never cached.
#[derive(Serialize, Deserialize)]
struct Envelope {
    query: Answer,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Answer {
    pages: Vec<serde_json::Value>,
    redirects: Vec<Redirect>,
    geosearch: Vec<Nearby>,
}

#[derive(Serialize, Deserialize)]
struct Redirect {
    from: String,
    to: String,
}

impl<'a> Visit<'a> {
    pub(crate) fn new(service: &'a Service, deadline: Instant) -> Visit<'a> {
        Visit { service, deadline, shortfall: Mutex::default() }
    }

    pub(crate) fn freshness(&self, found_something: bool) -> Freshness {
        match *self.shortfall.lock() {
            Shortfall { unanswered: false, oldest_stale: None } => Freshness::Current,
            _ if !found_something => Freshness::Unavailable(Source::Wikivoyage),
            Shortfall { oldest_stale: Some(fetched), .. } => Freshness::Stale(Source::Wikivoyage, fetched),
            _ => Freshness::Partial(Source::Wikivoyage),
        }
    }

    pub(super) async fn article(&self, title: &str) -> Option<Article> {
        self.articles(&[title.to_owned()]).await.pop()
    }

    /// Those that exist, in the order asked for.
    pub(super) async fn articles(&self, titles: &[String]) -> Vec<Article> {
        let batches = titles.chunks(TITLES_PER_REQUEST).map(|titles| async {
            let sources = self.sources(titles).await;
            let reading = tokio::task::spawn_blocking(|| sources.into_iter().map(Article::read).collect());
            reading.await.unwrap_or_else(|_| Vec::new())
        });
        join_all(batches).await.into_iter().flatten().collect()
    }

    pub(super) async fn sources(&self, titles: &[String]) -> Vec<PageSource> {
        let query = [
            ("prop", "revisions|info|pageprops"),
            ("rvprop", "ids|timestamp|content"),
            ("rvslots", "main"),
            ("inprop", "url"),
            ("ppprop", "disambiguation"),
            ("redirects", "1"),
            ("titles", &titles.join("|")),
        ];
        let Some(Reply { value: Envelope { query: answer }, fetched, .. }) = self.query(&query).await else {
            return Vec::new();
        };
        let mut sources: Vec<_> = answer.pages.iter().filter_map(|page| page_source(page, fetched)).collect();
        sources.sort_by_cached_key(|PageSource { page, .. }| {
            let redirect = answer.redirects.iter().find(|redirect| redirect.to == page.title);
            let asked_as = redirect.map_or(&page.title, |redirect| &redirect.from);
            titles.iter().position(|title| title == asked_as).unwrap_or(titles.len())
        });
        sources
    }

    /// The pages within 10 km, nearest first.
    pub(super) async fn nearby(&self, Position { latitude, longitude }: Position) -> Vec<Nearby> {
        let centre = format!("{latitude}|{longitude}");
        let query = [("list", "geosearch"), ("gscoord", &centre), ("gsradius", "10000"), ("gslimit", "50")];
        self.query(&query).await.map(|reply| reply.value.query.geosearch).unwrap_or_default()
    }

    async fn query(&self, query: &[(&str, &str)]) -> Option<Reply<Envelope>> {
        let query = [&[("action", "query"), ("format", "json"), ("formatversion", "2")], query].concat();
        let reply = self.service.get(&query, 7 * DAY, self.deadline).await;
        let mut shortfall = self.shortfall.lock();
        shortfall.unanswered |= reply.is_none();
        let stale = reply.as_ref().filter(|reply| reply.is_stale).map(|reply| reply.fetched);
        shortfall.oldest_stale = shortfall.oldest_stale.into_iter().chain(stale).min();
        reply
    }
}

fn page_source(page: &serde_json::Value, fetched: Date) -> Option<PageSource> {
    let wikitext = page["revisions"][0]["slots"]["main"]["content"].as_str()?;
    let (title, url) = (one_line(page["title"].as_str()?), web_url(page["fullurl"].as_str()?)?.into());
    (wikitext.len() <= LARGEST_PAGE_BYTES).then(|| PageSource {
        page: Page { title, url, lang: Lang::En, fetched },
        wikitext: wikitext.to_owned(),
        is_disambiguation: page["pageprops"].get("disambiguation").is_some(),
    })
}
