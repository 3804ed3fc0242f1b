//! One type for each kind of id, so that none can stand in for another.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::{NoContext, Timestamp, Uuid};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        id!($(#[$doc])* $name, Uuid::new_v4());
    };
    ($(#[$doc:meta])* $name:ident, $new:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn random() -> Self {
                Self::from(&*$new.hyphenated().encode_lower(&mut Uuid::encode_buffer()))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(id: &str) -> Self {
                Self(id.into())
            }
        }

        impl From<String> for $name {
            fn from(id: String) -> Self {
                Self(id.into())
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }
    };
}

id!(TaskId);
id!(
    /// Names a conversation: a series of tasks and messages. New ones are in order of time, which makes
    /// them cheap to index. A task's id is not, since people name a task by the start of it.
    ContextId,
    Uuid::new_v7(Timestamp::now(NoContext))
);
id!(MessageId);
id!(ArtifactId);
id!(
    /// Who a task belongs to. The default is the anonymous caller.
    Caller
);
