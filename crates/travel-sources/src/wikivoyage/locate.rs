//! Finding the page of a place, and never that of a namesake or a neighbour.

use travel::{Place, PlaceKind};

use super::{
    Visit,
    api::Nearby,
    article::{Article, unqualified},
    reach_km,
};

const MOST_NAMESAKES: usize = 16;
/// A page this close to the centre is the same town under another spelling, unless we know better.
const SAME_SPOT_METRES: f64 = 1500.0;

/// The page, and the place that it is about: for a country, that is one of its cities.
pub(super) async fn article_for(visit: &Visit<'_>, place: &Place) -> Option<(Place, Article)> {
    if place.kind != PlaceKind::Country {
        return Some((*place, own_article(visit, place).await?));
    }
    let mut country = visit.article(place.name.en).await;
    if country.as_ref().is_some_and(|article| !article.namesakes.is_empty()) {
        country = visit.article(&format!("{} (country)", place.name.en)).await;
    }
    if let Some(city_state) = country.take_if(|article| article.cities.is_empty() && is_at(article, place)) {
        return Some((*place, city_state));
    }
    let titles = country.iter().flat_map(|article| &article.cities);
    let mut known = titles.flat_map(|title| Place::all_named(unqualified(title)));
    let first = known.find(|city| city.kind == PlaceKind::City && city.country == place.country);
    let city = first.or_else(|| place.town())?;
    Some((city, own_article(visit, &city).await?))
}

async fn own_article(visit: &Visit<'_>, place: &Place) -> Option<Article> {
    let is_wide = matches!(place.kind, PlaceKind::Region | PlaceKind::Island);
    let fits = |article: &Article| is_at(article, place) && (is_wide || !article.is_region);
    let by_name = visit.article(place.name.en).await;
    if by_name.as_ref().is_some_and(fits) {
        return by_name;
    }
    if !is_wide
        && let Some(title) = title_among(&visit.nearby(place.position).await, place)
        && let Some(article) = visit.article(title).await
        && (article.position.is_none() && article.namesakes.is_empty() || fits(&article))
    {
        return Some(article);
    }
    let offered = by_name.iter().flat_map(|article| &article.namesakes);
    let mut titles: Vec<_> =
        offered.filter(|title| title.starts_with(place.name.en)).take(MOST_NAMESAKES).cloned().collect();
    if is_wide && titles.is_empty() {
        let qualifiers = [place.country.name.en, "island", "region", "state", "province", "prefecture"];
        titles.extend(qualifiers.map(|qualifier| format!("{} ({qualifier})", place.name.en)));
    }
    let namesake = visit.articles(&titles).await.into_iter().find(fits);
    // A few towns are written up as a region of the same name.
    namesake.or(by_name.filter(|article| is_at(article, place)))
}

fn is_at(article: &Article, place: &Place) -> bool {
    article.position.is_some_and(|position| position.distance_km(place.position) <= reach_km(place) / 2.0)
}

fn title_among<'a>(nearby: &'a [Nearby], place: &Place) -> Option<&'a str> {
    let city_of = |page: &'a Nearby| page.title.split('/').next().unwrap_or_default();
    let places_called = |title| Place::all_named(unqualified(title));
    let by_name = nearby.iter().map(city_of).find(|title| places_called(title).contains(place));
    by_name.or_else(|| {
        let nearest =
            nearby.first().filter(|page| page.dist <= SAME_SPOT_METRES && !page.title.contains('/'))?;
        let is_neighbour = places_called(&nearest.title).iter().any(|other| other.country == place.country);
        (place.kind == PlaceKind::City && !is_neighbour).then_some(&nearest.title)
    })
}
