//! Listed places to sleep.

use super::{
    Hotel,
    listed::{details, map_url},
    town::{Bounds, Town},
};
use crate::{Lang, Listing, ListingKind, Tier};

const STALE_YEARS: i16 = 4;

/// Three of the trip's tier and one of each other; those kept up to date and near the sights first.
pub(super) fn choose(listings: &[Listing], town: &Town, wanted: Tier, lang: Lang) -> Vec<Hotel> {
    let bounds = Bounds::of(town.place);
    let is_in_town = |listing: &Listing| listing.position.is_none_or(|at| bounds.holds(at, false));
    let mut all: Vec<_> =
        listings.iter().filter(|it| it.kind == ListingKind::Sleep && is_in_town(it)).collect();
    all.sort_by_key(|listing| {
        let is_stale =
            listing.last_edit.is_none_or(|on| listing.page.fetched.year() - on.year() > STALE_YEARS);
        (is_stale, listing.position.map_or(u32::MAX, |at| (at.distance_km(town.base) * 1000.0) as u32))
    });
    let mut hotels: Vec<Hotel> = Vec::new();
    for tier in [Some(Tier::Budget), Some(Tier::MidRange), Some(Tier::Splurge), None] {
        let is_main = tier == Some(wanted) || (tier.is_none() && hotels.is_empty());
        let count = if is_main { 3 } else { usize::from(tier.is_some()) };
        for listing in all.iter().filter(|listing| listing.tier == tier).take(count) {
            if hotels.iter().all(|hotel| hotel.name != listing.name(lang)) {
                hotels.push(Hotel {
                    name: listing.name(lang).to_owned(),
                    kind: listing.kind.into(),
                    tier,
                    source: listing.page.url.clone(),
                    position: listing.position.map(Into::into),
                    map_url: map_url(listing, town),
                    details: details(listing, lang),
                });
            }
        }
    }
    hotels
}
