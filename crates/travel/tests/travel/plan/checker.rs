//! Each way to spoil a plan is caught, also after the plan has travelled as JSON.

use jiff::civil::time;
use travel::plan::{Fit, Kind, Origin, Plan, Point, Rule, Stop, check};

use super::{listings::samarkand, plan_with};

const LISBON: Option<Point> = Some(Point { latitude: 38.7, longitude: -9.1 });

type Spoil = fn(&mut Plan);

fn sound_plan() -> Plan {
    plan_with("Samarkand and Bukhara from 1 May for 4 nights, budget $900", samarkand())
}

fn first(plan: &mut Plan) -> &mut Stop {
    &mut plan.days[0].stops[0]
}

#[test]
fn every_kind_of_fault_is_caught() {
    let cases: [(Rule, Spoil); 20] = [
        (Rule::Length, |plan| plan.nights += 1),
        (Rule::Length, |plan| plan.days[2].date = plan.days[0].date),
        (Rule::Source, |plan| first(plan).source.clear()),
        (Rule::Source, |plan| {
            (first(plan).origin, first(plan).name_en) = (Origin::Guide, "Sky Mosque".into())
        }),
        (Rule::Source, |plan| plan.stays[0].hotels[0].source = "memory".into()),
        (Rule::Town, |plan| first(plan).position = plan.days[4].stops[0].position),
        (Rule::Town, |plan| plan.days[0].country = "PT".into()),
        (Rule::Town, |plan| plan.stays[0].hotels[0].position = LISBON),
        (Rule::Kind, |plan| first(plan).kind = Kind::Hotel),
        (Rule::Kind, |plan| plan.stays[0].hotels[0].kind = Kind::Restaurant),
        (Rule::Repeat, |plan| plan.days[1].stops[0] = first(plan).clone()),
        (Rule::Route, |plan| plan.days[4] = plan.days[0].clone()),
        (Rule::Full, |plan| (plan.days[1].stops, plan.days[1].free_time) = (vec![], false)),
        (Rule::Full, |plan| (plan.days[1].stops, plan.stays[0].left_out) = (vec![], vec!["Registan".into()])),
        (Rule::Feasible, |plan| first(plan).minutes = u32::MAX),
        (Rule::Feasible, |plan| plan.days[0].stops[1].start = first(plan).start),
        (Rule::Feasible, |plan| {
            (plan.days[2].from, plan.days[2].stops[0].start) = (time(9, 0, 0, 0), time(9, 30, 0, 0))
        }),
        (Rule::Sums, |plan| plan.budget.as_mut().unwrap().low += 1.0),
        (Rule::Sums, |plan| plan.budget.as_mut().unwrap().local_high = Some(1.0)),
        (Rule::Budget, |plan| plan.budget.as_mut().unwrap().limit.as_mut().unwrap().amount = 10.0),
    ];
    let sound = sound_plan();
    assert_eq!(sound.budget.as_ref().unwrap().limit.as_ref().unwrap().fit, Fit::Within);
    for (index, (rule, spoil)) in cases.into_iter().enumerate() {
        let mut plan = sound.clone();
        spoil(&mut plan);
        let complaints = check(&serde_json::from_value(serde_json::to_value(&plan).unwrap()).unwrap());
        assert!(complaints.iter().any(|it| it.rule == rule), "case {index}: {complaints:?}");
    }
}

#[test]
fn the_data_part_has_the_keys_that_other_agents_read() {
    let plan = sound_plan();
    let data = serde_json::to_value(&plan).unwrap();
    let keys = "/destination/name /destination/country /nights /travellers /days/0/date /days/0/town \
        /days/0/town_en /days/0/country /days/0/stops/0/name /days/0/stops/0/source /days/0/stops/0/map_url \
        /days/0/stops/0/position/latitude /days/0/stops/0/position/longitude /budget/currency /budget/low \
        /budget/high /budget/local_currency /budget/local_low /budget/local_high";
    for key in keys.split(' ') {
        assert!(data.pointer(key).is_some_and(|value| !value.is_null()), "{key}");
    }
    assert_eq!(serde_json::from_value::<Plan>(data).unwrap(), plan);
}
