//! Changing who is in a workflow while keeping its shape.

use std::collections::HashMap;

use super::{Step, Workflow};

impl Workflow {
    /// The steps that do the work, as against those whose agent reviews it or hands it out.
    pub fn workers(&self) -> impl Iterator<Item = &Step> {
        let directors: Vec<_> =
            self.steps.iter().filter(|step| step.is_review() || step.is_picker()).collect();
        self.steps.iter().filter(move |step| directors.iter().all(|it| it.wanted() != step.wanted()))
    }

    /// Gives the first step the first worker's place, and so on. Further steps stand beside the last.
    pub fn recast(&mut self, steps: Vec<Step>) {
        let places: Vec<_> = self.workers().map(|step| step.id.clone()).collect();
        let Some((last, others)) = places.split_last() else {
            self.steps.splice(..0, steps);
            return;
        };
        let mut steps = steps.into_iter();
        let mut changes: HashMap<_, _> =
            others.iter().map(|place| (place.clone(), steps.next().into_iter().collect())).collect();
        changes.insert(last.clone(), steps.collect());
        self.replace(changes);
    }

    /// Whether a step picks among the registry's agents too.
    pub fn takes_registered(&self) -> bool {
        self.steps.iter().any(|step| step.picks_registered)
    }

    /// Lets that step pick among these, in place of the registered agents that it had. They need only it.
    pub fn offer(&mut self, steps: Vec<Step>) {
        let withdrawn = self.steps.iter().filter(|step| step.registered);
        self.replace(withdrawn.map(|step| (step.id.clone(), Vec::new())).collect());
        let Some(picker) = self.steps.iter().position(|step| step.picks_registered) else { return };
        let last =
            self.steps.iter().rposition(|step| self.steps[picker].picks.contains(&step.id)).unwrap_or(picker);
        let (ids, last_id): (Vec<_>, _) =
            (steps.iter().map(|step| step.id.clone()).collect(), self.steps[last].id.clone());
        for needs in
            self.steps.iter_mut().filter_map(|step| step.needs.as_mut()).filter(|it| it.contains(&last_id))
        {
            needs.extend(ids.iter().cloned());
        }
        self.steps[picker].picks.extend(ids);
        let needs = Some(vec![self.steps[picker].id.clone()]);
        let offered = steps.into_iter().map(|step| Step { needs: needs.clone(), registered: true, ..step });
        self.steps.splice(last + 1..last + 1, offered);
    }

    /// Each new step needs what the old one needed, and is needed and picked wherever that was.
    fn replace(&mut self, changes: HashMap<String, Vec<Step>>) {
        let renamed = |ids: &[String]| -> Vec<String> {
            let successors = |id: &String| match changes.get(id) {
                Some(steps) => steps.iter().map(|step| step.id.clone()).collect(),
                None => vec![id.clone()],
            };
            ids.iter().flat_map(successors).collect()
        };
        let successors = |old: &Step| {
            let (needs, picks) = (old.needs.as_deref().map(renamed), renamed(&old.picks));
            let steps = changes.get(&old.id).cloned().unwrap_or_else(|| vec![old.clone()]);
            steps.into_iter().map(move |step| Step { needs: needs.clone(), picks: picks.clone(), ..step })
        };
        self.steps = self.steps.iter().flat_map(successors).collect();
    }
}
