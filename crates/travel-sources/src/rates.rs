//! Today's exchange rate, and when to believe it.

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;
use travel::{Currency, Name, Rate, RateSource};

use crate::{
    Freshness, Source,
    service::{DAY, Reply, Service},
};

/// A rate further than this factor from the built-in one needs a second source.
const WILD_JUMP: f64 = 1.5;
const AGREEMENT: f64 = 1.05;

#[derive(Debug)]
pub(crate) struct Rates {
    pub(crate) frankfurter: Service,
    pub(crate) fallback: Service,
    pub(crate) mirror: Service,
}

#[derive(Serialize, Deserialize)]
struct FrankfurterRow {
    date: Date,
    base: String,
    quote: String,
    rate: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct FallbackTable {
    date: Date,
    usd: BTreeMap<String, Option<f64>>,
}

/// What a service said of the pair, which may be that it has no rate.
type Quote = Reply<Option<Rate>>;

impl Rates {
    pub(crate) async fn best(
        &self,
        local: &Currency,
        home: &Currency,
        deadline: Instant,
    ) -> (Option<Rate>, Freshness) {
        let built_in = Rate::built_in(local, home);
        if local == home {
            return (built_in, Freshness::Current);
        }
        let is_plausible =
            |rate: &Rate| built_in.as_ref().is_some_and(|known| within(WILD_JUMP, rate, known));

        let mut quotes =
            Vec::from_iter(frankfurter(&self.frankfurter, local, home, halfway_to(deadline)).await);
        if let Some(rate) = quotes.iter().filter_map(live_rate).find(|rate| is_plausible(rate)) {
            return (Some(rate.clone()), Freshness::Current);
        }
        let fallback = currency_api(&self.fallback, local, home, halfway_to(deadline)).await;
        if fallback.as_ref().is_none_or(|quote| quote.is_stale) {
            quotes.extend(currency_api(&self.mirror, local, home, deadline).await);
        }
        quotes.extend(fallback);

        let is_trusted = |rate: &Rate| {
            let mut all = quotes.iter().filter_map(|quote| quote.value.as_ref());
            is_plausible(rate)
                || all.any(|other| other.source != rate.source && within(AGREEMENT, rate, other))
        };
        if let Some(rate) = quotes.iter().filter_map(live_rate).find(|rate| is_trusted(rate)) {
            return (Some(rate.clone()), Freshness::Current);
        }
        let cached = quotes.iter().filter_map(|quote| Some((quote.value.as_ref()?, quote.fetched)));
        let newest = cached
            .filter(|(rate, _)| {
                is_trusted(rate) && built_in.as_ref().is_none_or(|known| rate.date >= known.date)
            })
            .max_by_key(|(rate, _)| rate.date);
        let freshness = match newest {
            _ if quotes.iter().any(|quote| live_rate(quote).is_some()) => Freshness::Doubted,
            Some((_, fetched)) => Freshness::Stale(Source::Rates, fetched),
            None if quotes.iter().filter(|quote| !quote.is_stale).count() > 1 => Freshness::Current,
            None => Freshness::Unavailable(Source::Rates),
        };
        (newest.map(|(rate, _)| rate.clone()).or(built_in), freshness)
    }
}

/// The whole table is asked for: one request serves every pair, and an unknown code is no error.
async fn frankfurter(
    service: &Service,
    local: &Currency,
    home: &Currency,
    deadline: Instant,
) -> Option<Quote> {
    let reply = service.get::<Vec<FrankfurterRow>>(&[("base", "USD")], DAY, deadline).await?;
    let value = cross_rate(Name::new("Frankfurter", ""), local, home, |code| {
        let row = reply.value.iter().find(|row| row.base == "USD" && row.quote == code)?;
        Some((row.rate?, row.date))
    });
    Some(Quote { value, fetched: reply.fetched, is_stale: reply.is_stale })
}

async fn currency_api(
    service: &Service,
    local: &Currency,
    home: &Currency,
    deadline: Instant,
) -> Option<Quote> {
    let Reply { value: table, fetched, is_stale } = service.get::<FallbackTable>(&[], DAY, deadline).await?;
    let value = cross_rate(Name::new("currency-api", ""), local, home, |code| {
        Some(((*table.usd.get(&code.to_lowercase())?)?, table.date))
    });
    Some(Quote { value, fetched, is_stale })
}

/// Goes through the dollar, because a small direct rate is published with too few digits.
fn cross_rate(
    publisher: Name,
    local: &Currency,
    home: &Currency,
    per_dollar: impl Fn(&str) -> Option<(f64, Date)>,
) -> Option<Rate> {
    let quoted = |code| match code {
        "USD" => Some((1.0, Date::MAX)),
        _ => per_dollar(code).filter(|(units, _)| *units > 0.0),
    };
    let ((local_units, local_date), (home_units, home_date)) = (quoted(local.code)?, quoted(home.code)?);
    let source = RateSource { publisher, pegs: Vec::new() };
    Some(Rate { value: home_units / local_units, date: local_date.min(home_date), source })
}

fn live_rate(quote: &Quote) -> Option<&Rate> {
    quote.value.as_ref().filter(|_| !quote.is_stale)
}

fn within(factor: f64, one: &Rate, other: &Rate) -> bool {
    (1.0 / factor..=factor).contains(&(one.value / other.value))
}

/// A service that hangs must leave time for the next.
fn halfway_to(deadline: Instant) -> Instant {
    deadline - deadline.saturating_duration_since(Instant::now()) / 2
}
