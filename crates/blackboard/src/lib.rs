//! Runs A2A agents in order, putting each answer into the next agent's prompt.
//!
//! A [`Workflow`] file names the steps. [`Blackboard`] is an ordinary executor, so a run is a task
//! and gets streaming, questions and cancel from the engine. [`Report`] reads that task's events
//! back into steps.

mod exchange;
mod executor;
mod report;
mod workflow;

pub use executor::{Blackboard, Seat};
pub use report::{Change, Report, StepReport};
pub use workflow::{Step, Workflow, WorkflowError};

/// Keys of a message's metadata. A run passes them to every agent.
pub mod metadata {
    /// The language to answer in, as a BCP 47 tag.
    pub const LANG: &str = "lang";
    /// On the message that starts a run: the user chose `lang`, so the request may not show it.
    pub const LANG_CHOSEN: &str = "langChosen";
    /// The user's own words, apart from the rest of the prompt.
    pub const USER_REQUEST: &str = "userRequest";
    /// The user's replies to earlier agents' questions, oldest first.
    pub const USER_REPLIES: &str = "userReplies";
    /// On a data part: the step whose answer it came with.
    pub const STEP: &str = "step";
}
