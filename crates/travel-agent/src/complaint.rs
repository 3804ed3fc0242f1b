//! What a reviewer has against an answer.

use serde::{Deserialize, Serialize};

/// A reviewer that gives only text is understood by these words.
const BUDGET_WORDS: [&str; 5] = ["budget", "expensive", "cheaper", "予算", "高すぎ"];
const DIET_WORDS: [&str; 2] = ["diet", "食事の条件"];

/// Any reviewer gives `step` and `text`. The rest lets an agent mend the fault without a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Complaint {
    pub step: String,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// The dish or place at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The rate to use: home currency for one local unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate: Option<f64>,
    /// The low and high ends of an estimate that is over the budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    /// The plan checker's.
    Plan,
    Budget,
    Diet,
    /// A place to eat is far from the plan's stops.
    Route,
    Country,
    Currency,
    Rate,
    Travellers,
    Nights,
    #[serde(other)]
    Other,
}

impl Complaint {
    pub fn new(step: &str, fault: Fault, text: String) -> Self {
        Self { step: step.to_owned(), text, fault: Some(fault), ..Self::default() }
    }

    pub(crate) fn is_about(&self, fault: Fault) -> bool {
        let words: &[&str] = match (self.fault, fault) {
            (Some(own), _) => return own == fault,
            (None, Fault::Budget) => &BUDGET_WORDS,
            (None, Fault::Diet) => &DIET_WORDS,
            (None, _) => &[],
        };
        let text = self.text.to_lowercase();
        words.iter().any(|word| text.contains(word))
    }
}
