//! Every country and territory, asked for by name.

use travel::{Country, Currency, Lang, Place, PlaceKind, Rate};

use crate::{TODAY, parse};

fn with_currency() -> impl Iterator<Item = &'static Country> {
    Country::all().filter(|country| country.currency().is_some())
}

#[test]
fn each_is_found_by_its_japanese_and_english_name() {
    let (mut wrong, mut asked) = (Vec::new(), Vec::new());
    for country in with_currency() {
        let (ja, en) = (country.name.ja.unwrap(), country.name.en);
        let requests = [
            format!("{ja}への一泊の旅行を計画してください。"),
            format!("Plan a one-night trip to {en}."),
            format!("3 days in {}", en.to_lowercase()),
            ja.to_owned(),
            en.to_owned(),
        ];
        for text in requests {
            let request = parse(&text);
            match request.question() {
                Some(question) if question.choices.contains(&country.place()) => asked.push(country.code),
                None if request.destinations == [country.place()] => {}
                _ => wrong.push(text),
            }
        }
    }
    asked.dedup();
    assert_eq!(wrong, [""; 0]);
    assert_eq!(asked, ["GE"]);
    assert_eq!(with_currency().count(), 255);
}

#[test]
fn the_long_names_of_cldr_are_understood_too() {
    let names = [
        ("中華人民共和国香港特別行政区", "HK"),
        ("Macao SAR China", "MO"),
        ("Congo - Kinshasa", "CD"),
        ("コンゴ共和国(ブラザビル)", "CG"),
        ("Myanmar (Burma)", "MM"),
        ("ミャンマー (ビルマ)", "MM"),
        ("St. Helena, Ascension & Tristan da Cunha", "SH"),
        ("ココス(キーリング)諸島", "CC"),
        ("アメリカ合衆国", "US"),
    ];
    for (name, code) in names {
        assert_eq!(parse(name).destinations, [Country::by_code(code).unwrap().place()], "{name}");
    }
}

#[test]
fn inhabited_ones_have_a_capital_and_an_official_language_named_in_japanese() {
    let uninhabited = ["BV", "DG", "HM", "IO", "UM"];
    for country in with_currency().filter(|country| !uninhabited.contains(&country.code)) {
        assert_eq!(country.capital().map(|town| town.kind), Some(PlaceKind::City), "{country:?}");
        assert!(country.official_languages().next().is_some(), "{country:?}");
        assert!(country.languages.iter().all(|language| language.name.ja.is_some()), "{country:?}");
    }
}

#[test]
fn only_disputed_currencies_lack_a_rate() {
    let yen = Currency::usual_for(Lang::Ja);
    let unquoted = Currency::all().iter().filter(|currency| Rate::built_in(currency, yen).is_none());
    assert_eq!(
        unquoted.map(|currency| currency.code).collect::<Vec<_>>(),
        ["CUP", "IQD", "IRR", "KPW", "SYP"]
    );
}

#[test]
fn every_well_known_place_has_a_town_a_clock_and_a_japanese_name() {
    let places = Country::all().flat_map(|country| country.places().take_while(Place::is_well_known));
    for place in places.filter(|place| place.kind != PlaceKind::Country) {
        let town = place.town().unwrap_or_else(|| panic!("{place:?} has no town"));
        assert!(town.position.distance_km(place.position) < 500.0, "{place:?}");
        assert!(place.utc_offset(TODAY).is_some() && place.name.ja.is_some(), "{place:?}");
        assert!(Place::all_named(place.name.get(Lang::Ja)).contains(&place), "{place:?}");
    }
}

#[test]
fn every_time_zone_is_in_the_bundled_database() {
    let mut places: Vec<Place> = Country::all().flat_map(Country::places).collect();
    assert!(places.len() > 40_000);
    places.sort_by_key(|place| place.zone);
    places.dedup_by_key(|place| place.zone);
    assert_eq!(places.iter().find(|place| place.utc_offset(TODAY).is_none()), None);
}
