//! An answer: facts from code, then what the model advises.

use a2a_core::{Failure, Outcome, Part, TextWriter, Turn};
use agent_host::{MATERIAL_RULE, TurnJournal, fenced};
use futures::StreamExt;
use llm::{Model, Prompt};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use travel::Lang;

use crate::vetting::Vetter;
use crate::{Brief, Desk};

/// What code has found, as Markdown and as a JSON object.
pub struct Facts {
    pub text: String,
    pub data: Value,
}

/// The `advice` key of the data part.
#[derive(Serialize, Deserialize)]
struct Advice {
    model: String,
    text: String,
    complete: bool,
    sentences_left_out: usize,
}

impl Facts {
    /// Joins the facts of a trip's countries. The data is the first one's, with the rest under `also`.
    pub fn of_countries(countries: Vec<Facts>) -> Self {
        let (texts, data): (Vec<_>, Vec<_>) =
            countries.into_iter().map(|facts| (facts.text, facts.data)).unzip();
        let mut data = data.into_iter();
        let mut first = data.next().unwrap_or_default();
        first["also"] = data.collect();
        Self { text: texts.join("\n"), data: first }
    }
}

impl Desk {
    /// `topic` completes "You advise a traveller on ...".
    pub async fn respond(
        &self,
        turn: &Turn,
        brief: &Brief,
        topic: &str,
        facts: Facts,
    ) -> Result<Outcome, Failure> {
        let (Facts { text, mut data }, lang) = (facts, brief.lang);
        let mut writer = turn.writer("answer");
        writer.push(brief.assumption.iter().fold(text.clone(), |text, said| format!("{said}\n\n{text}")));
        if let Some(model) = &self.model {
            let spec = model.spec();
            writer.push(lang.pick(
                format!("\n### {spec} のアドバイス（内容は未検証）\n\n"),
                format!("\n### Advice from {spec} (not verified)\n\n"),
            ));
            let system = format!(
                "You advise a traveller on {topic}. They have just read the facts in the material. Add three to five \
                 short, practical tips for this very trip, as a Markdown list in {}. Do not repeat the facts. Give no \
                 prices, sums or rates, and name only places that the material names. {MATERIAL_RULE}",
                lang.pick("natural Japanese (です・ます調)", "English"),
            );
            let facts = without_map_links(&text);
            let material = format!(
                "Facts:\n{facts}\n\nThe request, after any earlier agents' answers:\n{}",
                request(turn, brief)
            );
            let vetter = brief.vetter(&facts, Vec::deserialize(&data["unverified"]).unwrap_or_default());
            let mut streamed = false;
            let advice = turn.step("advice", async {
                streamed = true;
                advise(turn, model, Prompt::new(fenced(&material)).system(system), vetter, &mut writer).await
            });
            let advice = advice.await?;
            if !streamed {
                writer.push(&advice.text);
            }
            writer.push(advice.caveats(lang));
            data["advice"] = serde_json::to_value(advice)?;
        }
        writer.finish_with([Part::data(data)]);
        Ok(Outcome::Completed)
    }
}

/// Drops link definitions such as `[map 1]: https://...`, which tell a model nothing.
fn without_map_links(facts: &str) -> String {
    let is_definition = |line: &&str| line.starts_with('[') && line.contains("]: http");
    facts.lines().filter(|line| !is_definition(line)).collect::<Vec<_>>().join("\n")
}

/// The prompt as it came, and whatever else the user has said.
fn request(turn: &Turn, brief: &Brief) -> String {
    let later = brief.words.lines().filter(|line| !turn.request().contains(line));
    [turn.request()].into_iter().chain(later).collect::<Vec<_>>().join("\n")
}

async fn advise(
    turn: &Turn,
    model: &Model,
    prompt: Prompt,
    mut vetter: Vetter,
    writer: &mut TextWriter<'_>,
) -> Result<Advice, Failure> {
    let journal = TurnJournal::new(turn, "advice");
    let mut pieces = std::pin::pin!(model.stream_with_journal(prompt, &journal));
    let (mut text, mut complete) = (String::new(), true);
    let mut pass_on = |vetted: String| {
        text.push_str(&vetted);
        writer.push(vetted);
    };
    while !vetter.is_looping()
        && let Some(piece) = pieces.next().await
    {
        match piece {
            Ok(piece) => pass_on(vetter.push(&piece)),
            Err(error) if error.is_cut_off() => complete = false,
            Err(error) => return Err(error.into()),
        }
    }
    if !vetter.is_looping() {
        pass_on(vetter.finish());
    }
    Ok(Advice { model: model.spec().to_string(), text, complete, sentences_left_out: vetter.left_out })
}

impl Advice {
    fn caveats(&self, lang: Lang) -> String {
        let cut_off = (!self.complete).then(|| {
            lang.pick(
                "（長さの上限に達したため、アドバイスは途中で切れています）",
                "(The advice was cut off at the length limit.)",
            )
        });
        let left_out = (self.sentences_left_out > 0).then(|| {
            lang.pick(
                "（金額・レート・公用語などをモデルが独自に述べた文は省きました）",
                "(Sentences in which the model stated sums, rates or other facts of its own were left out.)",
            )
        });
        let gap = if self.text.ends_with('\n') { "\n" } else { "\n\n" };
        let caveats: Vec<_> = cut_off.into_iter().chain(left_out).collect();
        if caveats.is_empty() { String::new() } else { format!("{gap}{}\n", caveats.join("\n")) }
    }
}
