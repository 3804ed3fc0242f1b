//! Calendars and maps.

use std::collections::HashSet;

use jiff::civil::date;
use serde_json::Value;
use travel::plan::{to_geojson, to_icalendar};

use super::plan;
use crate::TODAY;

fn uids(calendar: &str) -> Vec<&str> {
    calendar.lines().filter(|line| line.starts_with("UID:")).collect()
}

#[test]
fn events_are_at_local_time_across_a_change_of_clocks() {
    let calendar = to_icalendar(&plan("Lisbon and Porto from 27 March for 2 nights"), TODAY);
    // Summer time begins on the 28th, so the 09:00 move is at 08:00 UTC.
    assert!(calendar.contains("DTSTART:20270328T080000Z"), "{calendar}");
    assert!(calendar.contains("DTSTART:20270327T13") && calendar.contains("DTSTART;VALUE=DATE:20270327"));
    assert!(!calendar.contains("No dates"));
}

#[test]
fn an_undated_trip_gets_a_stated_start_and_keeps_its_ids() {
    let plan = plan("3 nights in Samarkand");
    let (calendar, later) = (to_icalendar(&plan, TODAY), to_icalendar(&plan, date(2027, 6, 1)));
    assert!(calendar.contains("the trip is put at 2027-01-30"), "{calendar}");
    assert_eq!(uids(&calendar), uids(&later));
    assert_eq!(uids(&calendar).iter().collect::<HashSet<_>>().len(), plan.days.len() + plan.stops().count());
    assert!(to_icalendar(&super::plan("2 nights in Samarkand in May"), TODAY).contains("DATE:20270501"));
}

#[test]
fn the_map_has_each_stop_with_longitude_first() {
    let plan = plan("サマルカンド2泊");
    let map: Value = serde_json::from_str(&to_geojson(&plan)).unwrap();
    let features = map["features"].as_array().unwrap();
    assert_eq!(features.iter().filter(|it| it["geometry"]["type"] == "Point").count(), plan.stops().count());
    let registan = features.iter().find(|it| it["properties"]["name"] == "レギスタン広場").unwrap();
    assert_eq!(registan["geometry"]["coordinates"], serde_json::json!([66.976, 39.655]));
}
