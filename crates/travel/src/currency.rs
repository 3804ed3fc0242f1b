//! Currencies in use, and the built-in exchange rates.

use std::sync::LazyLock;

use jiff::civil::Date;

use crate::{Lang, Name, table::Table};

static CURRENCIES: LazyLock<Vec<Currency>> = LazyLock::new(|| {
    Table(include_str!("../data/currencies.tsv")).rows().filter_map(Currency::parse).collect()
});

/// A currency that some country uses today.
#[derive(Debug, PartialEq)]
pub struct Currency {
    /// ISO 4217.
    pub code: &'static str,
    /// Its name, in the singular.
    pub name: Name,
    /// The decimals that prices are written with.
    pub minor_units: usize,
    per_dollar: Option<(f64, Date)>,
    pegged_to: Option<&'static str>,
}

/// An exchange rate on a date.
#[derive(Clone, Debug, PartialEq)]
pub struct Rate {
    /// Home units for one local unit.
    pub value: f64,
    /// The day it was quoted.
    pub date: Date,
    /// Who quoted it.
    pub source: RateSource,
}

/// Where a rate comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct RateSource {
    /// The bank or service.
    pub publisher: Name,
    /// Each currency that had no quote of its own, with the one it is pegged to.
    pub pegs: Vec<(&'static str, &'static str)>,
}

impl Currency {
    /// Looks up an ISO 4217 code in any case.
    pub fn by_code(code: &str) -> Option<&'static Currency> {
        Currency::all().iter().find(|currency| currency.code.eq_ignore_ascii_case(code))
    }

    /// Every currency, by code.
    pub fn all() -> &'static [Currency] {
        &CURRENCIES
    }

    /// The yen for Japanese and the US dollar for English.
    pub fn usual_for(lang: Lang) -> &'static Currency {
        Currency::by_code(lang.pick("JPY", "USD")).expect("the table has the yen and the dollar")
    }

    fn parse([code, en, ja, minor_units, per_dollar, date, peg]: [&'static str; 7]) -> Option<Currency> {
        Some(Currency {
            code,
            name: Name::new(en, ja),
            minor_units: minor_units.parse().ok()?,
            per_dollar: per_dollar.parse().ok().and_then(|units| Some((units, date.parse().ok()?))),
            pegged_to: Some(peg).filter(|peg| !peg.is_empty()),
        })
    }
}

impl Rate {
    /// The embedded rate, unless either currency has no trustworthy quote.
    pub fn built_in(local: &Currency, home: &Currency) -> Option<Rate> {
        let ((local_units, local_date), (home_units, home_date)) = (local.per_dollar?, home.per_dollar?);
        let mut pegs: Vec<_> =
            [local, home].iter().filter_map(|currency| Some((currency.code, currency.pegged_to?))).collect();
        pegs.dedup();
        let publisher = Name::new("National Bank of Poland", "ポーランド国立銀行");
        Some(Rate {
            value: home_units / local_units,
            date: local_date.min(home_date),
            source: RateSource { publisher, pegs },
        })
    }
}

impl RateSource {
    /// The publisher, and any peg that the rate relies on.
    pub fn get(&self, lang: Lang) -> String {
        let pegs = self.pegs.iter().map(|(code, anchor)| match lang {
            Lang::Ja => format!("、{code}は{anchor}との固定相場から算出"),
            Lang::En => format!(", {code} by its peg to {anchor}"),
        });
        self.publisher.get(lang).to_owned() + &pegs.collect::<String>()
    }
}
