//! The built-in guide's food districts, for the days that have no listed restaurant.

use travel::guide::FoodDistrict;
use travel_agent::Brief;

use crate::entry::{self, Entry};
use crate::outing::Outing;
use crate::second_look::{is_off_route, needs_warning};

/// A food district further than this from every stop is not on that day's way.
const NEAR_KM: f64 = 3.0;

/// Those that the answer has named, each with its first day.
#[derive(Default)]
pub(crate) struct Districts(Vec<(&'static FoodDistrict, Option<usize>)>);

impl Districts {
    /// For a day, the nearest district on the way, a new one if possible. For a town, all on the way.
    pub(crate) fn along(&mut self, outing: &Outing, brief: &Brief) -> Vec<Entry> {
        let lang = brief.lang;
        let mut near: Vec<_> = of_town(outing).filter(|it| km(outing, it) <= NEAR_KM).collect();
        near.retain(|it| !is_off_route(brief, it.name.get(lang)));
        near.sort_by(|a, b| km(outing, a).total_cmp(&km(outing, b)));
        near.sort_by_key(|it| (needs_warning(brief, it), self.first_day(it).is_some()));
        near.truncate(if outing.day.is_some() { 1 } else { usize::MAX });
        let entries = near.into_iter().map(|district| {
            let mut entry = entry::district(district, lang);
            entry.against_diet = needs_warning(brief, district);
            if let Some(day) = self.first_day(district) {
                entry.about = lang
                    .pick(format!("{day}日目と同じエリアです。"), format!("The same area as on day {day}."));
            }
            self.0.push((district, outing.day));
            entry
        });
        entries.collect()
    }

    pub(crate) fn any_named(&self) -> bool {
        !self.0.is_empty()
    }

    fn first_day(&self, district: &FoodDistrict) -> Option<usize> {
        self.0.iter().find(|(named, _)| std::ptr::eq(*named, district))?.1
    }
}

/// The line for an outing with nothing on its way.
pub(crate) fn none_near(outing: &Outing, brief: &Brief) -> String {
    let lang = brief.lang;
    let fitting =
        of_town(outing).filter(|it| !needs_warning(brief, it) && !is_off_route(brief, it.name.get(lang)));
    let nearest = fitting.min_by(|a, b| km(outing, a).total_cmp(&km(outing, b)));
    match nearest.map(|district| district.name.get(lang)) {
        Some(name) => lang.pick(
            format!("- 立ち寄り先の近くには、紹介できる飲食街がありません。夕食は**{name}**まで足を延ばすのも一案です。\n"),
            format!("- I know no food district near these stops. For dinner, the nearest is **{name}**.\n"),
        ),
        None => lang.pick("- 紹介できる店や飲食街の情報がありません。\n", "- I know no places to eat here.\n").into(),
    }
}

fn of_town(outing: &Outing) -> impl Iterator<Item = &'static FoodDistrict> {
    outing.destination().into_iter().flat_map(|destination| &destination.food_districts)
}

fn km(outing: &Outing, district: &FoodDistrict) -> f64 {
    outing.nearest_stop(district.at).map_or(0.0, |(_, km)| km)
}
