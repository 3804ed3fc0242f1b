//! Plans a trip: the days, where to stay and the cost.
//!
//! `travel::plan` does the planning. This agent fetches what it needs, and lets a model choose and translate.

mod selection;
mod topics;
mod translation;

use a2a_core::{AgentExecutor, Failure, Outcome, Profile, Skill, Turn};
use agent_host::{HostedAgent, Setup, SetupError};
use futures::future::{OptionFuture, join, join_all};
use travel::plan::{Draft, Outline, Plan};
use travel_agent::{Brief, Choice, Desk, Facts, Fault, fallback_note};

use crate::selection::Selection;

pub struct Planner(Desk);

impl HostedAgent for Planner {
    const ID: &str = "planner";

    fn new(setup: &Setup) -> Result<Self, SetupError> {
        Desk::new(setup).map(Self)
    }
}

impl AgentExecutor for Planner {
    fn profile(&self) -> Profile {
        let skill = Skill::new(Self::ID, "Trip planning", env!("CARGO_PKG_DESCRIPTION"))
            .tags(topics::TAGS)
            .examples(topics::EXAMPLES);
        travel_agent::profile(Self::ID, skill)
    }

    async fn execute(&self, turn: &Turn) -> Result<Outcome, Failure> {
        let brief = self.0.brief(turn).await?;
        if let Err(question) = brief.destination() {
            return Ok(question);
        }
        let outline = match Outline::new(&brief.request, brief.home, brief.today) {
            Ok(outline) => outline,
            Err(refusal) => return Ok(Outcome::Rejected(refusal.to_string())),
        };
        let (draft, source_notes) = self.draft(outline, &brief).await;
        let mut plan = self.plan(turn, &brief, &draft).await?;
        plan.notes.extend(source_notes);
        let facts = Facts { text: plan.to_markdown(), data: serde_json::to_value(&plan)? };
        self.0.respond(turn, &brief, "making the most of this itinerary", facts).await
    }
}

impl Planner {
    /// Asks all sources at once, so that slow ones cost one wait. Also gives what has to be said about them.
    async fn draft(&self, outline: Outline, brief: &Brief) -> (Draft, Vec<String>) {
        let (sources, lang, towns) = (&self.0.sources, brief.lang, Vec::from_iter(outline.towns()));
        let listings = join_all(towns.iter().map(|town| sources.listings(town, lang)));
        let rate = outline.local_currency().map(|local| sources.rate(local, brief.home.currency));
        let (listings, rate) = join(listings, OptionFuture::from(rate)).await;

        let mut notes: Vec<_> = listings.iter().filter_map(|found| found.note(lang)).collect();
        notes.sort();
        notes.dedup();
        notes.extend(rate.as_ref().and_then(|found| found.note(lang)));
        let listings: Vec<_> = listings.into_iter().map(|found| found.value).collect();
        let mut rate = rate.and_then(|found| found.value);
        // The money answer dates its rate and names the source, so the plan follows that.
        let agreed = brief.complaints_of(Fault::Rate).filter_map(|it| it.rate).last();
        if let Some((rate, agreed)) = rate.as_mut().zip(agreed.filter(|&value| value > 0.0)) {
            rate.value = agreed;
        }
        let draft = outline.draft(&listings, rate);
        let is_too_dear = brief.complaints_of(Fault::Budget).next().is_some();
        (if is_too_dear { draft.economised() } else { draft }, notes)
    }

    async fn plan(&self, turn: &Turn, brief: &Brief, draft: &Draft) -> Result<Plan, Failure> {
        let (desk, lang) = (&self.0, brief.lang);
        // The rules alone make a plan that passes the checker.
        let selection = match brief.complaints_of(Fault::Plan).next() {
            Some(_) => Choice::NoModel,
            None => selection::ask(desk, turn, brief, draft).await?,
        };
        let mut choices = selection.made().map(Selection::choices).unwrap_or_default();
        let mut plan = draft.plan(&choices);
        match translation::ask(desk, turn, draft, &plan).await? {
            Choice::Made(translations) if !translations.is_empty() => {
                choices.translations = translations;
                plan = draft.plan(&choices);
            }
            Choice::Unusable => {
                plan.notes.push("モデルの翻訳は2回とも使えなかったため、英語の説明文は省きました。".into())
            }
            Choice::Made(_) | Choice::NoModel => {}
        }
        if !choices.picks.is_empty() {
            let note = lang.pick(
                "優先する見どころは、ご要望に合わせてAIモデルが候補から選びました。",
                "The model chose which of the known places come first.",
            );
            plan.notes.push(note.into());
        }
        plan.notes.extend(fallback_note(&selection, lang).map(str::to_owned));
        plan.unverified = selection.made().map(|it| it.unverified(draft)).unwrap_or_default();
        Ok(plan)
    }
}
