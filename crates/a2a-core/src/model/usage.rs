//! The tokens that an agent's models used for a task.

use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Metadata;

/// In the metadata of a task and of its status events, for the total so far.
const KEY: &str = "usage";

/// Tokens as the providers counted them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    pub(crate) fn read(metadata: &Metadata) -> Option<Self> {
        Self::from_keys(metadata.get(KEY)?, &["input_tokens"], &["output_tokens"])
    }

    pub(crate) fn write(self, metadata: &mut Metadata) {
        metadata.insert(KEY.into(), json!(self));
    }

    /// Adds up the counts under these keys. Those that came through protobuf are doubles.
    pub(crate) fn from_keys(counts: &Value, input: &[&str], output: &[&str]) -> Option<Self> {
        let [input, output] = [input, output].map(|keys| {
            keys.iter().filter_map(|key| Some(counts[key].as_f64()? as u64)).reduce(u64::saturating_add)
        });
        input.or(output)?;
        Some(Self { input_tokens: input.unwrap_or(0), output_tokens: output.unwrap_or(0) })
    }
}

/// Other agents' counts may be anything, so sums saturate.
impl Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
        }
    }
}

impl Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}
