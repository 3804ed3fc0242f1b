//! The `[sources]` settings.

use reqwest::header::HeaderValue;
use serde::Deserialize;
use url::Url;

/// Where the sources are, and who is calling them.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The `api.php` of the English Wikivoyage.
    pub wikivoyage_url: String,
    /// The `api.php` of Wikidata.
    pub wikidata_url: String,
    /// Frankfurter's `v2/rates`.
    pub frankfurter_url: String,
    /// currency-api's `usd.json`.
    pub rates_fallback_url: String,
    /// The same file at its second address.
    pub rates_mirror_url: String,
    /// The operator's e-mail or web address, for the User-Agent.
    pub contact: String,
}

/// A setting that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("sources.{key} must be {expected}")]
pub struct SetupError {
    key: &'static str,
    expected: &'static str,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            wikivoyage_url: "https://en.wikivoyage.org/w/api.php".into(),
            wikidata_url: "https://www.wikidata.org/w/api.php".into(),
            frankfurter_url: "https://api.frankfurter.dev/v2/rates".into(),
            rates_fallback_url:
                "https://cdn.jsdelivr.net/npm/@fawazahmed0/currency-api@latest/v1/currencies/usd.json".into(),
            rates_mirror_url: "https://latest.currency-api.pages.dev/v1/currencies/usd.json".into(),
            contact: String::new(),
        }
    }
}

impl Options {
    pub(crate) fn user_agent(&self) -> Result<HeaderValue, SetupError> {
        let product = concat!("Caravan/", env!("CARGO_PKG_VERSION"));
        let user_agent = match self.contact.trim() {
            "" => product.to_owned(),
            contact => format!("{product} ({contact})"),
        };
        let header = HeaderValue::from_str(&user_agent).ok().filter(|_| user_agent.is_ascii());
        header
            .ok_or(SetupError { key: "contact", expected: "an e-mail or web address in ASCII, on one line" })
    }
}

pub(crate) fn url(key: &'static str, address: &str) -> Result<Url, SetupError> {
    web_url(address).ok_or(SetupError { key, expected: "an address that starts with http:// or https://" })
}

pub(crate) fn web_url(address: &str) -> Option<Url> {
    Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}
