//! An artifact that is written piece by piece.

use std::sync::atomic::Ordering;

use super::Turn;
use crate::model::{Artifact, ArtifactChunk, ArtifactId, Part};

/// Sends each piece on at once. A task that completes without finishing its writers fails instead,
/// so that half an answer never passes as whole.
#[must_use = "an artifact that is not finished fails the task"]
pub struct TextWriter<'a> {
    turn: &'a Turn,
    id: ArtifactId,
    name: String,
    started: bool,
}

impl<'a> TextWriter<'a> {
    pub(super) fn open(turn: &'a Turn, name: &str) -> Self {
        turn.open_writers.fetch_add(1, Ordering::Relaxed);
        // Some callers keep artifacts from many tasks in one table, so ids are unique across tasks.
        let id = [turn.task_id().as_str(), "-", name].concat().into();
        Self { turn, id, name: name.to_owned(), started: false }
    }

    pub fn push(&mut self, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            self.send(vec![Part::text(text)], false);
        }
    }

    /// Replaces everything written so far.
    pub fn rewrite(&mut self, text: impl Into<String>) {
        self.started = false;
        self.send(vec![Part::text(text)], false);
    }

    pub fn finish(self) {
        self.close(Vec::new());
    }

    /// Finishes with a last piece, which saves the empty event that [`finish`](Self::finish) sends.
    pub fn finish_with_text(self, text: impl Into<String>) {
        self.close(vec![Part::text(text)]);
    }

    /// Finishes with data or files that go with the text.
    pub fn finish_with(self, attachments: impl IntoIterator<Item = Part>) {
        // Some clients read `parts[0].text` of every event.
        self.close([Part::text("")].into_iter().chain(attachments).collect());
    }

    pub(super) fn close(mut self, mut parts: Vec<Part>) {
        if parts.is_empty() {
            parts.push(Part::text(""));
        }
        self.send(parts, true);
        self.turn.open_writers.fetch_sub(1, Ordering::Relaxed);
    }

    fn send(&mut self, parts: Vec<Part>, last_chunk: bool) {
        let append = std::mem::replace(&mut self.started, true);
        let name = (!append).then(|| self.name.clone());
        let artifact = Artifact { artifact_id: self.id.clone(), name, parts, ..Artifact::default() };
        self.turn.emit(ArtifactChunk { artifact, append, last_chunk });
    }
}
