//! What a turn asks for.

use a2a_core::{Message, Outcome, Part, Turn};
use jiff::civil::Date;
use serde_json::Value;
use travel::{Home, Lang, Place, TripRequest};

const DESTINATION_KEY: &str = "destination";

/// The user's request, with what they have replied and what earlier agents have settled.
pub struct Brief {
    pub request: TripRequest,
    /// The language to answer in.
    pub lang: Lang,
    pub home: Home,
    pub today: Date,
}

impl Brief {
    pub fn read(turn: &Turn) -> Self {
        let metadata = &turn.message().metadata;
        let text = |key: &str| metadata.get(key).and_then(Value::as_str);
        let today = jiff::ZonedDateTime::now().date();
        let mut request = TripRequest::parse(text("userRequest").unwrap_or(turn.request()), today);

        let to_others = metadata.get("userReplies").and_then(Value::as_array).into_iter().flatten();
        let to_others = to_others.filter_map(|reply| reply.as_str().map(str::to_owned));
        for reply in to_others.chain(turn.answers(DESTINATION_KEY).map(Message::text)) {
            request = request.with_answer(&reply);
        }
        let mut planned = turn.message().parts.iter().filter_map(Part::as_data);
        if request.question().is_some()
            && let Some(name) = planned.find_map(|data| data[DESTINATION_KEY]["name"].as_str())
        {
            request = request.with_answer(name);
        }

        // The home currency follows the user's own words, whatever language the answer is in.
        let home = request.home();
        request.lang = text("lang").and_then(|lang| lang.parse().ok()).unwrap_or(request.lang);
        Self { lang: request.lang, request, home, today }
    }

    /// The first destination, or the question to ask instead of guessing one.
    pub fn destination(&self) -> Result<Place, Outcome> {
        match self.request.question() {
            Some(question) => Err(Outcome::ask(DESTINATION_KEY, question.text)),
            None => Ok(self.request.destinations[0]),
        }
    }
}
