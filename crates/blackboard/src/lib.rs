//! Runs A2A agents in order, putting each answer into the next agent's prompt.
//!
//! A [`Workflow`] file names the steps. [`Blackboard`] is an ordinary executor, so a run is a task
//! and gets storage, streaming, questions and cancel from the engine. [`Report`] reads that task's events
//! back into steps.

mod exchange;
mod executor;
mod flight;
mod report;
pub mod saved;
mod workflow;

pub use executor::{Blackboard, Seat};
pub use report::{Change, Report, StepReport};
pub use workflow::{Step, Workflow, WorkflowError};

/// Keys in the metadata of the messages that a run takes and sends.
pub mod metadata {
    /// The language to answer in, as a BCP 47 tag.
    pub const LANG: &str = "lang";
    /// On the message that starts a run: the user chose `lang`, so the request may not show it.
    pub const LANG_CHOSEN: &str = "langChosen";
    /// On a message that resumes a run: the ids of the run's earlier tasks, oldest first. The first
    /// is the run's id.
    pub const RESUMES: &str = "resumes";
    /// On a message that follows a completed run up: the id of the task that completed it.
    pub const FOLLOWS: &str = "follows";
    /// The user's own words, apart from the rest of the prompt.
    pub const USER_REQUEST: &str = "userRequest";
    /// The user's replies to questions, and their follow-ups, oldest first.
    pub const USER_REPLIES: &str = "userReplies";
    /// On a data part: the step whose answer it came with.
    pub const STEP: &str = "step";
}
