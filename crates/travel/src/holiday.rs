//! National public holidays.

use std::ops::RangeInclusive;

use jiff::civil::{Date, date};

use crate::{Country, Name, table::Table};

const HOLIDAYS: Table = Table(include_str!("../data/holidays.tsv"));

/// A public holiday on one date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holiday {
    /// The day off.
    pub date: Date,
    /// Its name.
    pub name: Name,
    /// The date follows the moon and may move by a day.
    pub estimated: bool,
}

impl Holiday {
    /// The dates that the table covers. Outside them, finding no holiday means nothing.
    pub const KNOWN: RangeInclusive<Date> = date(2026, 1, 1)..=date(2030, 12, 31);
}

impl Country {
    /// Nationwide holidays on these dates, in order.
    pub fn holidays(&self, dates: RangeInclusive<Date>) -> Vec<Holiday> {
        let all = HOLIDAYS.find(self.code).flat_map(|[_, en, ja, days]| {
            days.split(' ').filter_map(move |day| {
                let date = day.trim_end_matches('?').parse().ok()?;
                Some(Holiday { date, name: Name::new(en, ja), estimated: day.ends_with('?') })
            })
        });
        let mut holidays: Vec<_> = all.filter(|holiday| dates.contains(&holiday.date)).collect();
        holidays.sort_by_key(|holiday| holiday.date);
        holidays
    }
}
