use std::{fs, path::PathBuf, time::Duration};

use jiff::{SignedDuration, Timestamp, civil::Date, tz::TimeZone};
use serde_json::Value;
use source_stand_ins::{Behaviour, StandIns};
use tempfile::TempDir;
use travel::{Currency, Lang, Listing, Place, PlaceKind, Rate};
use travel_sources::{Found, Sources};

pub(crate) const HANG: Behaviour = Behaviour::Slow(Duration::from_secs(60));
/// The promised three seconds, and a little for a busy machine.
pub(crate) const TIME_LIMIT: Duration = Duration::from_millis(3500);

/// Stand-ins and a cache folder. Each question is put by a new `Sources`, as if by another agent.
pub(crate) struct Rig {
    pub(crate) web: StandIns,
    pub(crate) folder: TempDir,
}

impl Rig {
    pub(crate) fn new() -> Rig {
        Rig { web: StandIns::start(), folder: TempDir::new().unwrap() }
    }

    pub(crate) fn sources(&self, offline: bool) -> Sources {
        Sources::new(&self.web.options(), self.folder.path().into(), offline).unwrap()
    }

    pub(crate) async fn listings(&self, place: Place, lang: Lang) -> Found<Vec<Listing>> {
        self.sources(false).listings(&place, lang).await
    }

    pub(crate) async fn names(&self, place: Place) -> Vec<String> {
        self.listings(place, Lang::En).await.value.into_iter().map(|listing| listing.name).collect()
    }

    pub(crate) async fn rate_in_yen(&self, code: &str) -> Found<Option<Rate>> {
        self.sources(false).rate(currency(code), currency("JPY")).await
    }

    pub(crate) fn cache_entries(&self) -> Vec<PathBuf> {
        let paths =
            fs::read_dir(self.folder.path().join("sources")).unwrap().map(|file| file.unwrap().path());
        paths.filter(|path| path.is_file()).collect()
    }

    /// Makes every entry that many days old, and returns that date.
    pub(crate) fn age_cache(&self, days: i64) -> Date {
        let then = Timestamp::now() - SignedDuration::from_hours(24 * days);
        for path in self.cache_entries() {
            let mut entry: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
            entry["fetched"] = then.to_string().into();
            fs::write(path, entry.to_string()).unwrap();
        }
        then.to_zoned_datetime(TimeZone::system()).date()
    }
}

pub(crate) fn place(name: &str, kind: PlaceKind, country: &str) -> Place {
    Place::all_named(name)
        .into_iter()
        .find(|place| place.kind == kind && place.country.code == country)
        .unwrap()
}

pub(crate) fn samarkand() -> Place {
    place("Samarkand", PlaceKind::City, "UZ")
}

pub(crate) fn lisbon() -> Place {
    place("Lisbon", PlaceKind::City, "PT")
}

pub(crate) fn currency(code: &str) -> &'static Currency {
    Currency::by_code(code).unwrap()
}
