//! Facts that a traveller can check.

use jiff::civil::date;
use travel::{Country, Currency, Diet, Holiday, Interest, Lang, Place, Rate, format_number};

fn country(code: &str) -> &'static Country {
    Country::by_code(code).unwrap()
}

fn currency(code: &str) -> &'static Currency {
    Currency::by_code(code).unwrap()
}

fn place(name: &str) -> Place {
    Place::find(name).expect(name)
}

#[test]
fn official_languages_are_those_a_guidebook_gives() {
    let cases = [
        ("UZ", "uz"),
        ("US", "en"),
        ("JP", "ja"),
        ("CH", "de fr it rm"),
        ("IN", "hi en"),
        ("MA", "ar zgh"),
        ("HK", "yue zh en"),
        ("NO", "no"),
        ("UA", "uk"),
    ];
    for (code, expected) in cases {
        let official: Vec<_> = country(code).official_languages().map(|language| language.code).collect();
        assert_eq!(official.join(" "), expected, "{code}");
    }
    assert!(country("uz").languages.iter().any(|language| language.code == "ru" && !language.is_official()));
}

#[test]
fn currencies_are_the_current_ones() {
    for (code, expected) in [("BG", "EUR"), ("CW", "XCG"), ("BT", "BTN INR"), ("KH", "KHR USD"), ("AQ", "")] {
        let codes: Vec<_> = country(code).currencies.iter().map(|currency| currency.code).collect();
        assert_eq!(codes.join(" "), expected);
    }
}

#[test]
fn a_rate_is_home_units_for_one_local_unit() {
    let rate = Rate::built_in(currency("UZS"), currency("JPY")).unwrap();
    assert!((0.01..0.02).contains(&rate.value), "{rate:?}");
    assert_eq!(rate.source.get(Lang::En), "National Bank of Poland");
}

#[test]
fn a_rate_from_a_peg_says_so() {
    let rate = Rate::built_in(currency("KYD"), currency("USD")).unwrap();
    assert_eq!(format_number(rate.value, 4), "1.2");
    assert_eq!(rate.source.get(Lang::En), "National Bank of Poland, KYD by its peg to USD");
}

#[test]
fn money_is_grouped_and_rounded() {
    assert_eq!(currency("JPY").format(1_234_567.4, Lang::Ja), "1,234,567円");
    assert_eq!(currency("JPY").format(0.01324, Lang::Ja), "0.013円");
    assert_eq!(currency("USD").format(34.5, Lang::En), "34.50 USD");
    assert_eq!(currency("EUR").format(50.0, Lang::Ja), "50ユーロ");
    assert_eq!(currency("USD").format(0.0, Lang::En), "0 USD");
    assert_eq!(currency("UZS").format_rounded(758_432.0, Lang::Ja), "758,000ウズベキスタン・スム");
    assert_eq!(format_number(0.000_083_31, 3), "0.0000833");
}

#[test]
fn the_gazetteer_ranks_all_kinds_of_place_together() {
    let cases = [
        ("バリ", "Bali, Indonesia"),
        ("ﾀｼｹﾝﾄ", "Tashkent, Uzbekistan"),
        ("xiva", "Khiva, Uzbekistan"),
        ("MONT SAINT MICHEL", "Mont-Saint-Michel, France"),
        ("ヴェネチア", "Venice, Italy"),
        ("singapore", "Singapore"),
    ];
    for (name, label) in cases {
        assert_eq!(place(name).label(Lang::En), label);
    }
    assert_eq!(Place::find_in("Paris", country("US")).unwrap().region().unwrap().name.en, "Texas");
    assert_eq!(Place::find("no such place"), None);
}

#[test]
fn a_site_is_visited_from_a_town() {
    assert_eq!(place("Machu Picchu").town(), Some(place("Cusco")));
    assert_eq!(country("IN").capital().unwrap().name.get(Lang::Ja), "ニューデリー");
    let distance = place("Tashkent").position.distance_km(place("Samarkand").position);
    assert!((260.0..275.0).contains(&distance), "{distance}");
}

#[test]
fn the_arrival_airport_is_the_useful_one() {
    let cases = [
        ("Uzbekistan", "TAS"),
        ("Khiva", "UGC"),
        ("Kyoto", "KIX"),
        ("London", "LHR"),
        ("Paris", "CDG"),
        ("Bali", "DPS"),
        ("Machu Picchu", "CUZ"),
        ("Vatican", "FCO"),
        ("Monaco", "NCE"),
        ("Canary Islands", "LPA"),
        ("Australia", "SYD"),
        ("Basel", "ZRH"),
        ("Phnom Penh", "KTI"),
    ];
    for (name, code) in cases {
        assert_eq!(place(name).arrival_airport().map(|airport| airport.code), Some(code), "{name}");
    }
    assert_eq!(place("Khiva").gateway_airport().unwrap().label(Lang::Ja), "タシケントの空港（TAS）");
}

#[test]
fn utc_offsets_follow_daylight_saving() {
    let hours =
        |name, month| f64::from(place(name).utc_offset(date(2027, month, 15)).unwrap().seconds()) / 3600.0;
    assert_eq!(
        [hours("Lisbon", 1), hours("Lisbon", 7), hours("Nepal", 1), hours("Hawaii", 7)],
        [0.0, 1.0, 5.75, -10.0]
    );
}

#[test]
fn holidays_come_in_order_with_japanese_names() {
    let holidays = country("JP").holidays(date(2027, 4, 29)..=date(2027, 5, 4));
    let names: Vec<_> = holidays.iter().map(|holiday| holiday.name.get(Lang::Ja)).collect();
    assert_eq!(names, ["昭和の日", "憲法記念日", "みどりの日"]);

    let known = country("UZ").holidays(Holiday::KNOWN);
    assert_eq!(known[0].date, *Holiday::KNOWN.start());
    assert_eq!(known.last().unwrap().date.year(), Holiday::KNOWN.end().year());
    assert!(known.iter().any(|holiday| holiday.estimated && holiday.name.en == "Eid al-Fitr"));
}

#[test]
fn a_country_has_cities_prices_and_heritage() {
    let uzbekistan = country("UZ");
    assert_eq!(uzbekistan.main_cities().take(2).collect::<Vec<_>>(), [place("Tashkent"), place("Samarkand")]);
    assert!(uzbekistan.price_level < country("CH").price_level && uzbekistan.price_level > Some(0.1));
    assert!(uzbekistan.heritage.contains(&"Itchan Kala"));
}

#[test]
fn the_language_is_that_of_the_sentence() {
    for (text, code) in [("New York 3泊", "ja"), ("ﾊﾜｲ", "ja"), ("3 days in 東京 please", "en"), ("", "en")]
    {
        assert_eq!(Lang::detect(text).code(), code, "{text}");
    }
    assert_eq!("JA-jp".parse::<Lang>().unwrap(), Lang::Ja);
    assert_eq!("fr".parse::<Lang>().unwrap_err().to_string(), "unknown language \"fr\": use ja or en");
}

#[test]
fn interests_and_diets_have_names_to_print() {
    assert_eq!(
        [Interest::History, Interest::Relaxation].map(|like| like.name().get(Lang::Ja)),
        ["歴史", "のんびり"]
    );
    assert_eq!([Diet::Halal, Diet::NoSpice].map(|rule| rule.name().en), ["halal", "nothing spicy"]);
}
