//! What a turn asks for.

use a2a_core::{Failure, Message, Outcome, Part, Role, Turn};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use travel::{Country, Home, Lang, Place, TripRequest, users_words};

use crate::{Choice, Desk, Planned, Question};

const DESTINATION_KEY: &str = "destination";

/// The user's request, with what they have replied and what the planner has settled.
pub struct Brief {
    pub request: TripRequest,
    /// The language to answer in.
    pub lang: Lang,
    pub home: Home,
    pub today: Date,
    /// The planner's data, when it came before this agent.
    pub planned: Option<Planned>,
    /// Says so when a model, not the rules, found the destination.
    pub(crate) assumption: Option<String>,
}

/// A model's reading of a request that names no place the rules know.
#[derive(Serialize, Deserialize)]
struct Reading {
    words: String,
    place: String,
    country: String,
}

impl Desk {
    pub async fn brief(&self, turn: &Turn) -> Result<Brief, Failure> {
        let metadata = &turn.message().metadata;
        let text = |key: &str| metadata.get(key).and_then(Value::as_str);
        let today = jiff::ZonedDateTime::now().date();

        let words = text("userRequest").unwrap_or_else(|| users_words(turn.request()));
        let mut request = TripRequest::parse(words, today);
        if names_no_place(&request) && text("userRequest").is_none() {
            request = as_follow_up(turn, words, today).await?.unwrap_or(request);
        }
        let to_others = metadata.get("userReplies").and_then(Value::as_array).into_iter().flatten();
        let to_others: Vec<_> = to_others.filter_map(|reply| reply.as_str().map(str::to_owned)).collect();
        for reply in to_others.into_iter().chain(turn.answers(DESTINATION_KEY).map(Message::text)) {
            request = request.with_answer(&reply);
        }
        let lang = text("lang").and_then(|lang| lang.parse().ok()).unwrap_or(request.lang);

        let data = turn.message().parts.iter().filter_map(Part::as_data);
        let planned = data.filter_map(|data| Planned::deserialize(data).ok()).next_back();
        let mut assumption = None;
        if let Some(place) = planned.as_ref().and_then(Planned::destination) {
            request = settled_on(request, &place);
        } else if names_no_place(&request)
            && let Some((quote, place)) = self.read_destination(turn, words).await?
        {
            let (quote, label) = (travel::markdown::plain(&quote), place.label(lang));
            assumption = Some(lang.pick(
                format!("「{quote}」は{label}のことだとモデルが解釈しました。"),
                format!("The model took “{quote}” to mean {label}."),
            ));
            request = settled_on(request, &place);
        }

        // The home currency follows the user's own words, whatever language the answer is in.
        let home = request.home();
        request.lang = lang;
        Ok(Brief { request, lang, home, today, planned, assumption })
    }

    /// The model has to quote the words that it goes by, and the gazetteer has to know the place.
    async fn read_destination(&self, turn: &Turn, words: &str) -> Result<Option<(String, Place)>, Failure> {
        let question = Question {
            key: "reading",
            task: "Find the one place that this travel request names, misspells or describes beyond doubt. Give \
                   `words` (copied exactly from the request), `place` (its town, region or country in English) and \
                   `country` (ISO 3166 alpha-2). If the request leaves the place open, give three empty strings.",
            material: words,
            schema: json!({
                "type": "object",
                "properties": { "words": { "type": "string" }, "place": { "type": "string" }, "country": { "type": "string" } },
                "required": ["words", "place", "country"],
                "additionalProperties": false,
            }),
        };
        let Choice::Made(reading) = self.choose(turn, question, |_: &Reading| Vec::new()).await? else {
            return Ok(None);
        };
        let place =
            Country::by_code(&reading.country).and_then(|country| Place::find_in(&reading.place, country));
        let is_quote = !reading.words.trim().is_empty() && words.contains(&reading.words);
        Ok(place.filter(|_| is_quote).map(|place| (reading.words, place)))
    }
}

impl Brief {
    /// The first destination, or the question to ask instead of guessing one.
    pub fn destination(&self) -> Result<Place, Outcome> {
        match self.request.question() {
            Some(question) => Err(Outcome::ask(DESTINATION_KEY, question.text)),
            None => Ok(self.request.destinations[0]),
        }
    }

    /// The first place in each country of the trip: by the plan if there is one, else by the request.
    pub fn countries(&self) -> Result<Vec<Place>, Outcome> {
        self.destination()?;
        let days = self.planned.iter().flat_map(|plan| &plan.days);
        let mut places: Vec<_> = days.filter_map(|day| day.town()).collect();
        if places.is_empty() {
            places.clone_from(&self.request.destinations);
        }
        let mut seen = std::collections::HashSet::new();
        places.retain(|place| seen.insert(place.country.code));
        Ok(places)
    }
}

fn names_no_place(request: &TripRequest) -> bool {
    request.conversion.is_none() && request.question().is_some_and(|question| question.choices.is_empty())
}

/// Answers an open question about the destination with a place that is already settled.
fn settled_on(request: TripRequest, place: &Place) -> TripRequest {
    if request.question().is_some() { request.with_answer(&place.label(Lang::En)) } else { request }
}

/// "Make it 3 nights" means something only after an earlier request in the conversation.
async fn as_follow_up(turn: &Turn, words: &str, today: Date) -> Result<Option<TripRequest>, Failure> {
    let mut trip: Option<TripRequest> = None;
    for task in turn.conversation().await? {
        for said in task.history.iter().filter(|message| message.role == Role::User).map(Message::text) {
            let alone = TripRequest::parse(&said, today);
            trip = Some(match trip {
                Some(trip) if trip.question().is_some() || names_no_place(&alone) => trip.with_answer(&said),
                _ => alone,
            });
        }
    }
    Ok(trip.filter(|trip| trip.question().is_none()).map(|trip| trip.with_answer(words)))
}
