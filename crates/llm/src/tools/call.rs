//! The calls that a model asks for, put together from however its provider sends them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One turn of the model that asked for tools. Journals store it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    pub text: String,
    pub calls: Vec<Call>,
    /// What the provider wants back unchanged, such as signed reasoning, in the adapter's own form.
    #[serde(default)]
    pub keepsake: Value,
    /// One for each call. An error is a result too.
    #[serde(skip)]
    pub results: Vec<Result<String, String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Call {
    /// Empty where the protocol has no ids.
    pub id: String,
    pub name: String,
    /// As the model wrote them, so perhaps not JSON.
    pub arguments: String,
    /// Gemini's thought signature.
    pub signature: Option<String>,
}

/// Part of a call, in the protocols that stream arguments.
pub(crate) struct CallPiece {
    pub index: Option<u64>,
    pub id: Option<String>,
    pub name: Option<String>,
    pub arguments: String,
}

/// The calls of one response so far, each with its index on the wire.
#[derive(Default)]
pub(crate) struct Calls(Vec<(Option<u64>, Call)>);

impl Round {
    /// Each call with its result, for protocols that have no mark for an error.
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = (&Call, String)> {
        let in_words =
            |result: &Result<_, _>| result.clone().unwrap_or_else(|error| format!("Error: {error}"));
        self.calls.iter().zip(self.results.iter().map(in_words))
    }
}

impl Call {
    pub(crate) fn parse(&self) -> Result<Map<String, Value>, serde_json::Error> {
        match self.arguments.trim() {
            "" | "null" => Ok(Map::new()),
            text => serde_json::from_str(text),
        }
    }

    /// The arguments to repeat in later requests. Servers reject a history with broken ones.
    pub(crate) fn object(&self) -> Value {
        self.parse().unwrap_or_default().into()
    }
}

impl Calls {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn push(&mut self, call: Call) {
        self.0.push((None, call));
    }

    /// Servers leave out the index or the id, or give every call the same index.
    pub(crate) fn extend(&mut self, CallPiece { index, id, name, arguments }: CallPiece) {
        let latest = self.0.iter_mut().rev().find(|(at, _)| index.is_none() || *at == index);
        let continued = latest.map(|(_, call)| call).filter(|call| match &id {
            Some(id) => *id == call.id,
            None => name.is_none() || call.name.is_empty(),
        });
        if let Some(call) = continued {
            call.name = name.unwrap_or_else(|| call.name.clone());
            call.arguments.push_str(&arguments);
        } else {
            // Mistral takes only ids of nine letters and digits.
            let id = id.unwrap_or_else(|| std::iter::repeat_with(fastrand::alphanumeric).take(9).collect());
            self.0.push((index, Call { id, name: name.unwrap_or_default(), arguments, signature: None }));
        }
    }

    pub(crate) fn take(&mut self) -> Vec<Call> {
        self.0.drain(..).map(|(_, call)| call).collect()
    }
}
