//! Every destination that is built in gets a sound plan.

use travel::guide::Guide;
use travel::plan::{Choices, Plan, check};
use travel::{Country, Place, PlaceKind};

use super::draft;
use crate::parse;

/// Plans each place at each length, in the two languages by turns, and reports all faults together.
fn require_sound(
    places: impl Iterator<Item = Place>,
    lengths: &[u32],
    also: fn(Place, &Plan) -> Option<&str>,
) {
    let requests = [parse("a trip to Lisbon"), parse("リスボン旅行")];
    let (mut faults, mut count) = (Vec::new(), 0);
    for place in places {
        for &nights in lengths {
            count += 1;
            let mut request = requests[count % 2].clone();
            (request.destinations, request.nights) = (vec![place], Some(nights));
            let plan = draft(&request, vec![]).plan(&Choices::default());
            let mut found: Vec<_> = check(&plan).iter().map(ToString::to_string).collect();
            found.extend(also(place, &plan).map(str::to_owned));
            found.extend((plan.nights != nights).then(|| "has the wrong length".to_owned()));
            found.extend((nights <= 1 && plan.stays.len() > 1).then(|| "has several towns".to_owned()));
            found.extend((!plan.to_markdown().contains("###")).then(|| "has no sections".to_owned()));
            faults.extend(found.iter().map(|fault| format!("{}, {nights} nights: {fault}", place.name.en)));
        }
    }
    assert!(count > 0 && faults.is_empty(), "\n{}", faults.join("\n"));
}

fn lacks_sights(_: Place, plan: &Plan) -> Option<&str> {
    let has_top_sight = plan.nights < 3 || plan.stops().any(|stop| stop.top);
    (plan.stops().next().is_none() || !has_top_sight).then_some("lacks sights")
}

#[test]
fn every_destination_of_the_guide_passes_the_checker() {
    let places = Guide::countries().flat_map(|country| {
        Guide::of(country).unwrap().destinations.iter().map(move |it| it.place(country).unwrap())
    });
    require_sound(places, &[0, 1, 3, 7, 30], lacks_sights);
}

#[test]
fn every_country_of_the_guide_passes_the_checker() {
    require_sound(Guide::countries().map(Country::place), &[0, 1, 3, 7, 30], lacks_sights);
}

#[test]
fn countries_outside_the_guide_admit_it() {
    let places = Country::all().filter(|country| Guide::of(country).is_none()).map(Country::place);
    require_sound(places, &[7], |_, plan| plan.notes.is_empty().then_some("does not say what is missing"));
}

#[test]
fn every_famous_site_island_and_region_passes_and_a_site_is_visited() {
    let places = Country::all().flat_map(|country| country.places().take_while(Place::is_well_known));
    let places = places.filter(|place| !matches!(place.kind, PlaceKind::Country | PlaceKind::City));
    require_sound(places, &[0, 1, 3], |place, plan| {
        let is_airport =
            place.arrival_airport().is_some_and(|it| it.position.distance_km(place.position) < 2.0);
        let mut positions = plan.stops().filter_map(|stop| stop.position);
        let is_visited = positions.any(|at| place.position.distance_km(at.into()) < 60.0);
        let is_dropped =
            plan.notes.iter().any(|note| note.contains("no time") || note.contains("時間が取れ"));
        (place.kind == PlaceKind::Site && !is_airport && (!is_visited || is_dropped))
            .then_some("misses the site")
    });
}

#[test]
fn any_mix_of_places_nights_and_choices_passes_the_checker() {
    let mut random = fastrand::Rng::with_seed(7);
    let countries: Vec<_> = Guide::countries().collect();
    for _ in 0..400 {
        let mut request =
            parse("a family trip to Lisbon on 29 December with museums and beaches, budget $900");
        let homes = [(); 2].map(|()| countries[random.usize(..countries.len())]);
        let places: Vec<_> =
            homes.iter().flat_map(|it| it.places().take_while(Place::is_well_known)).collect();
        request.destinations =
            (0..random.usize(1..5)).map(|_| places[random.usize(..places.len())]).collect();
        request.nights = Some(random.u32(0..16)).filter(|&nights| nights < 15);
        let mut ids = || (0..6).map(|_| random.u32(1..40)).collect();
        let choices = Choices { picks: ids(), skips: ids(), ..Choices::default() };
        let plan = draft(&request, vec![]).plan(&choices);
        let names = crate::destination_names(&request);
        assert_eq!(check(&plan), [], "{names:?}, {:?} nights", request.nights);
        assert_eq!(plan.nights, request.nights.unwrap_or(plan.nights), "{names:?}");
    }
}
