//! Which candidates a message is for, by the words on their cards.

use std::collections::BTreeMap;

use crate::Candidate;
use crate::words::{self, FIGURE, Term};

/// What a match is worth, by where on the card it stands. Candidates that share a cue share its worth.
const TAG: f64 = 1.0;
const DESCRIPTION: f64 = 0.5;
/// An example is full of incidental words, so one of them alone is only a hint.
const EXAMPLE: f64 = 0.3;
/// A candidate is asked along with a clause's best if it scores this share of that.
const CLOSE: f64 = 0.7;
/// Past this a message is a pasted document, whose opening says what it is for.
const LONGEST_MESSAGE: usize = 2000;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cue {
    /// Terms in a row.
    Phrase(Vec<String>),
    /// Japanese, which is found anywhere, since compounds have no spaces.
    Letters(String),
}

type Cues = BTreeMap<Cue, f64>;

/// The steps to ask, in the candidates' order. Each clause of the message may add some.
pub(crate) fn best(message: &str, candidates: &[Candidate]) -> Vec<String> {
    scoring(DESCRIPTION, message, candidates)
}

/// For a message that would otherwise go to nobody, one word of an example will do.
pub(crate) fn hinted(message: &str, candidates: &[Candidate]) -> Vec<String> {
    scoring(EXAMPLE, message, candidates)
}

fn scoring(least: f64, message: &str, candidates: &[Candidate]) -> Vec<String> {
    let message: String = message.chars().take(LONGEST_MESSAGE).collect();
    let cards = shared_out(candidates.iter().map(cues).collect());
    let leaders = |text: &str, least: f64| {
        let (folded, terms) = (words::folded(text), words::terms(text));
        let scores: Vec<_> = cards.iter().map(|cues| score(cues, &folded, &terms)).collect();
        let top = scores.iter().copied().fold(0.0, f64::max);
        // A lesser match has to be a sure one.
        let is_in = |score: f64| score >= least && (score == top || score >= TAG.max(top * CLOSE));
        (0..cards.len()).filter(|&index| is_in(scores[index])).collect::<Vec<_>>()
    };
    let mut picked = leaders(&message, least);
    picked.extend(words::clauses(&message).iter().flat_map(|clause| leaders(clause, TAG)));
    let picked = candidates.iter().enumerate().filter(|(index, _)| picked.contains(index));
    picked.map(|(_, candidate)| candidate.step.clone()).collect()
}

fn score(cues: &Cues, folded: &str, terms: &[Term]) -> f64 {
    let is_there = |cue: &Cue| match cue {
        Cue::Letters(letters) => folded.contains(letters),
        Cue::Phrase(phrase) => {
            terms.windows(phrase.len()).any(|run| run.iter().map(|it| &it.text).eq(phrase))
        }
    };
    cues.iter().filter(|(cue, _)| is_there(cue)).map(|(_, worth)| worth).sum()
}

fn cues(candidate: &Candidate) -> Cues {
    let mut found = single_words(&candidate.name, DESCRIPTION);
    found.extend(single_words(&candidate.description, DESCRIPTION));
    for skill in &candidate.skills {
        found.extend(skill.tags.iter().filter_map(|tag| Some((whole(tag)?, TAG))));
        found.extend([&skill.name, &skill.description].iter().flat_map(|it| single_words(it, DESCRIPTION)));
        found.extend(skill.examples.iter().flat_map(|example| of_example(example)));
    }
    // The greatest worth of a cue comes last, and so stays.
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found.into_iter().collect()
}

fn whole(tag: &str) -> Option<Cue> {
    if words::has_japanese(tag) {
        return Some(Cue::Letters(words::folded(tag.trim())));
    }
    let terms = words::terms(tag);
    let is_telling = terms.len() > 1 || terms.iter().any(|it| it.is_telling);
    is_telling.then(|| Cue::Phrase(terms.into_iter().map(|it| it.text).collect()))
}

fn single_words(text: &str, worth: f64) -> Vec<(Cue, f64)> {
    words::terms(text).iter().filter(|term| term.is_telling).map(|term| (single(term), worth)).collect()
}

/// One kanji is part of too many words to be looked for inside them.
fn single(term: &Term) -> Cue {
    match words::has_japanese(&term.text) && term.text.chars().count() > 1 {
        true => Cue::Letters(term.text.clone()),
        false => Cue::Phrase(vec![term.text.clone()]),
    }
}

/// Its words and pairs of words, but for the names in it.
fn of_example(example: &str) -> Vec<(Cue, f64)> {
    let terms = words::terms(example);
    let counts = |index: usize| terms[index].is_telling && (index == 0 || !terms[index].is_capitalised);
    let singles = (0..terms.len()).filter(|&index| counts(index)).map(|index| single(&terms[index]));
    let pairs = (1..terms.len())
        .filter(|&index| counts(index) && (counts(index - 1) || terms[index - 1].text == FIGURE));
    let pairs =
        pairs.map(|index| Cue::Phrase(vec![terms[index - 1].text.clone(), terms[index].text.clone()]));
    singles.chain(pairs).map(|cue| (cue, EXAMPLE)).collect()
}

/// A cue is divided among the candidates that hold it as dear, so a tag of all picks none.
fn shared_out(cards: Vec<Cues>) -> Vec<Cues> {
    let share = |(cue, &worth): (&Cue, &f64)| {
        let holders = cards.iter().filter(|other| other.get(cue).is_some_and(|&it| it >= worth)).count();
        (cue.clone(), worth / holders as f64)
    };
    cards.iter().map(|cues| cues.iter().map(share).collect()).collect()
}
