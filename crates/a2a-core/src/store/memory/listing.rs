//! A page of one caller's tasks, found without looking at the others.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Included, Unbounded};

use super::{Kept, Tasks};
use crate::model::{Caller, TaskId, TaskState};
use crate::store::{Filter, Listed, Position, TaskLog};

#[derive(Default)]
pub(super) struct ByStatus(BTreeMap<Caller, States>);

type States = BTreeMap<TaskState, BTreeSet<Position>>;

impl Kept {
    fn position(&self) -> Option<Position> {
        Some((self.status_at?, self.log.head.id.clone()))
    }

    fn add_to(&self, states: &mut States) {
        states.entry(self.state).or_default().extend(self.position());
    }
}

impl ByStatus {
    pub(super) fn insert(&mut self, kept: &Kept) {
        kept.add_to(self.0.entry(kept.log.head.caller.clone()).or_default());
    }

    pub(super) fn remove(&mut self, kept: &Kept) {
        let caller = &kept.log.head.caller;
        let (Some(position), Some(states)) = (kept.position(), self.0.get_mut(caller)) else { return };
        states.entry(kept.state).or_default().remove(&position);
        if states.values().all(BTreeSet::is_empty) {
            self.0.remove(caller);
        }
    }
}

impl Tasks {
    pub(super) fn page(&self, filter: &Filter) -> Listed {
        let mut narrowed = States::new();
        let states = match &filter.context {
            None => self.by_status.0.get(&filter.caller).unwrap_or(&narrowed),
            Some(context) => {
                let tasks = self.by_context.get(context).into_iter().flatten().map(|id| &self.by_id[id]);
                tasks
                    .filter(|kept| kept.log.head.caller == filter.caller)
                    .for_each(|kept| kept.add_to(&mut narrowed));
                &narrowed
            }
        };
        let wanted = states.iter().filter(|(state, _)| filter.state.is_none_or(|wanted| wanted == **state));
        let wanted = wanted.map(|(_, positions)| positions);

        let earliest = (filter.since, TaskId::default());
        let count = |positions: &BTreeSet<Position>| match positions.first() {
            Some(first) if *first < earliest => positions.range(&earliest..).count(),
            _ => positions.len(),
        };
        let total = filter.below.is_none().then(|| wanted.clone().map(count).sum());

        let range =
            (Included(&earliest), filter.below.as_ref().map_or(Unbounded, |it| Excluded(it.max(&earliest))));
        let mut page: Vec<_> = wanted.flat_map(|it| it.range(range).rev().take(filter.limit)).collect();
        page.sort_by_key(|position| Reverse(*position));
        let with_log = |position: &Position| {
            let TaskLog { head, entries } = &self.by_id[&position.1].log;
            let entries = entries.iter().filter(|entry| filter.artifacts || entry.is_in_outline());
            (position.clone(), TaskLog { head: head.clone(), entries: entries.cloned().collect() })
        };
        Listed { logs: page.into_iter().take(filter.limit).map(with_log).collect(), total }
    }
}
