use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use futures::future::join_all;
use source_stand_ins::{Behaviour, Service};
use travel::{Country, Lang};
use travel_sources::{Freshness, Source};

use crate::rig::{Rig, currency, lisbon, samarkand};

#[tokio::test]
async fn agents_that_ask_at_once_share_each_request() {
    let rig = Rig::new();
    rig.web.set_all(Behaviour::Slow(Duration::from_millis(100)));
    let answers = join_all([lisbon(); 4].map(|place| rig.listings(place, Lang::Ja))).await;
    assert!(answers.iter().all(|found| found.value.len() == 24 && found == &answers[0]));
    assert_eq!(rig.web.requests().len(), 3, "the city, its districts and their names");
}

#[tokio::test]
async fn agents_together_keep_to_three_requests_in_flight() {
    let rig = Rig::new();
    rig.web.set_all(Behaviour::Slow(Duration::from_millis(200)));
    let towns =
        ["FR", "DE", "IT", "ES", "GR", "PL"].map(|code| Country::by_code(code).unwrap().capital().unwrap());
    join_all(towns.map(|town| rig.names(town))).await;
    assert_eq!(rig.web.requests().iter().map(|request| request.in_flight).max(), Some(3));
}

#[tokio::test]
async fn an_old_page_is_fetched_again_or_else_used_with_its_date() {
    let rig = Rig::new();
    rig.names(samarkand()).await;
    rig.age_cache(8);
    assert_eq!(rig.listings(samarkand(), Lang::En).await.freshness, Freshness::Current);
    assert_eq!(rig.web.fetches_of("Samarkand"), 2);

    let fetched = rig.age_cache(8);
    rig.web.set(Service::Wikivoyage, Behaviour::Down);
    let found = rig.listings(samarkand(), Lang::En).await;
    assert_eq!(found.freshness, Freshness::Stale(Source::Wikivoyage, fetched));
    assert_eq!(found.value[0].page.fetched, fetched);
}

#[tokio::test]
async fn offline_uses_the_cache_and_makes_no_request() {
    let rig = Rig::new();
    rig.names(samarkand()).await;
    rig.age_cache(100);
    let offline = rig.sources(true);
    let cached = offline.listings(&samarkand(), Lang::Ja).await;
    assert_eq!((cached.value.len(), cached.note(Lang::Ja)), (26, None));
    assert_eq!(offline.listings(&lisbon(), Lang::En).await.value, []);
    assert!(offline.rate(currency("UZS"), currency("JPY")).await.value.is_some());
    assert!(offline.is_offline());
    assert_eq!(rig.web.requests().len(), 1);
}

#[tokio::test]
async fn a_damaged_entry_is_replaced() {
    let rig = Rig::new();
    let names = rig.names(samarkand()).await;
    fs::write(&rig.cache_entries()[0], b"{\"fetched\":\xff").unwrap();
    assert_eq!([rig.names(samarkand()).await, rig.names(samarkand()).await], [names.clone(), names]);
    assert_eq!(rig.web.fetches_of("Samarkand"), 2);
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_is_harmless() {
    let rig = Rig::new();
    fs::write(rig.folder.path().join("sources"), "a file in the way").unwrap();
    let sources = rig.sources(false);
    assert_eq!(sources.listings(&samarkand(), Lang::En).await.value.len(), 26);

    rig.web.set(Service::Wikivoyage, Behaviour::Throttled("100".into()));
    sources.listings(&lisbon(), Lang::En).await;
    assert_eq!(rig.web.requests().len(), 2, "the pause is kept in memory");
}

#[tokio::test]
async fn the_oldest_entries_make_room_and_no_name_shows_a_place() {
    let rig = Rig::new();
    rig.names(samarkand()).await;
    let old = File::options().write(true).open(&rig.cache_entries()[0]).unwrap();
    old.set_len(64 << 20).unwrap();
    old.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    rig.names(lisbon()).await;
    let entries = rig.cache_entries();
    assert_eq!(entries.len(), 2);
    let mut stems = entries.iter().map(|path| path.file_stem().unwrap().to_str().unwrap());
    assert!(stems.all(|stem| stem.chars().all(|letter| letter.is_ascii_hexdigit())));
}
