//! What the checks read, and what they find. Findings are sentences in the run's language.

use travel::Lang;
use travel_agent::{Brief, Complaint, Fault};

use crate::answers::{Answer, Answers};

pub(crate) struct Review<'a> {
    pub brief: &'a Brief,
    pub answers: &'a Answers,
    pub lang: Lang,
    /// The complaints of the rounds before.
    pub earlier: Vec<Complaint>,
    pub complaints: Vec<Complaint>,
    /// What was looked at, whatever was found.
    pub checked: Vec<String>,
    pub unchecked: Vec<String>,
    /// How the plan stands against the budget, which heads the report.
    pub verdict: Option<String>,
}

impl<'a> Review<'a> {
    pub(crate) fn new(brief: &'a Brief, answers: &'a Answers, earlier: Vec<Complaint>) -> Self {
        let (complaints, checked, unchecked) = Default::default();
        Self { brief, answers, lang: brief.lang, earlier, complaints, checked, unchecked, verdict: None }
    }

    /// Returns the complaint, for its details. The same one is made once.
    pub(crate) fn complain(
        &mut self,
        against: &Answer,
        fault: Fault,
        ja: String,
        en: String,
    ) -> &mut Complaint {
        let complaint = Complaint::new(&against.step, fault, self.lang.pick(ja, en));
        self.complaints.retain(|made| (&made.step, &made.text) != (&complaint.step, &complaint.text));
        self.complaints.push_mut(complaint)
    }

    pub(crate) fn did_check(&mut self, ja: impl Into<String>, en: impl Into<String>) {
        add_once(&mut self.checked, self.lang.pick(ja.into(), en.into()));
    }

    pub(crate) fn could_not_check(&mut self, ja: impl Into<String>, en: impl Into<String>) {
        add_once(&mut self.unchecked, self.lang.pick(ja.into(), en.into()));
    }
}

fn add_once(lines: &mut Vec<String>, line: String) {
    lines.extend((!lines.contains(&line)).then_some(line));
}
