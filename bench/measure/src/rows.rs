//! What is measured, on which servers, and the targets.

use crate::servers::Server::{self, Axum, Lf, Ours, Protocol, Python};
use Store::{Memory, Sqlite};
use Target::{AtMost, Finishes, OfBestPeer, OfFloor, OfTrialBefore, Unset};

pub struct Trial {
    pub row: u8,
    pub work: Work,
    pub servers: &'static [Server],
    /// The figures that the work gives, in its order.
    pub lines: &'static [Line],
}

pub enum Work {
    Sends(Store),
    Bursts(usize),
    Paced(Store, usize),
    IdleStreams(usize),
    Orchestrator,
    IdleAgents,
    Trip,
}

impl Work {
    pub fn store(&self) -> Store {
        match self {
            Self::Sends(store) | Self::Paced(store, _) => *store,
            _ => Memory,
        }
    }

    /// The most that one task streams.
    pub fn chunks(&self) -> usize {
        match self {
            Self::Bursts(chunks) | Self::Paced(_, chunks) => *chunks,
            _ => 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Store {
    Memory,
    Sqlite,
}

pub struct Line {
    pub label: &'static str,
    pub unit: &'static str,
    pub target: Target,
}

/// The most that our figure may be.
#[derive(Clone, Copy)]
pub enum Target {
    OfBestPeer(f64),
    OfFloor(f64),
    /// Times our own first figure in the trial before.
    OfTrialBefore(f64),
    AtMost(f64),
    Finishes,
    Unset,
}

const fn line(label: &'static str, unit: &'static str, target: Target) -> Line {
    Line { label, unit, target }
}

const ALL: &[Server] = &[Ours, Lf, Protocol, Python, Axum];
const WITH_SQLITE: &[Server] = &[Ours, Protocol, Python];

pub const TRIALS: &[Trial] = &[
    Trial {
        row: 1,
        work: Work::Sends(Memory),
        servers: ALL,
        lines: &[line("Blocking send of one chunk, 32 connections", "µs", OfBestPeer(0.5))],
    },
    Trial {
        row: 2,
        work: Work::Bursts(2_000),
        servers: ALL,
        lines: &[line("Per chunk, a burst of 2,000", "µs", OfBestPeer(0.25))],
    },
    Trial {
        row: 2,
        work: Work::Bursts(200_000),
        // The other two would take minutes.
        servers: &[Ours, Protocol, Axum],
        lines: &[line("Per chunk, a burst of 200,000", "µs", OfTrialBefore(1.25))],
    },
    Trial {
        row: 3,
        work: Work::Paced(Memory, 200),
        servers: ALL,
        lines: &[
            line("Per chunk, 50 streams with chunks 10 ms apart", "µs", OfFloor(1.35)),
            line("Chunk held back, 99th percentile", "ms", Unset),
            line("Chunk held back, longest", "ms", AtMost(5.0)),
        ],
    },
    Trial {
        row: 4,
        work: Work::Sends(Sqlite),
        servers: WITH_SQLITE,
        lines: &[line("Blocking send, SQLite", "µs", OfBestPeer(0.2))],
    },
    Trial {
        row: 5,
        work: Work::Paced(Sqlite, 100),
        servers: WITH_SQLITE,
        lines: &[
            line("Per paced chunk, SQLite", "µs", OfBestPeer(0.2)),
            line("Chunk held back, 99th percentile", "ms", Unset),
        ],
    },
    Trial {
        row: 6,
        work: Work::IdleStreams(2_000),
        servers: ALL,
        lines: &[line("Memory per idle stream, 2,000 open", "KB", OfBestPeer(0.6))],
    },
    Trial {
        row: 6,
        work: Work::IdleStreams(10_000),
        servers: &[Ours, Lf, Protocol, Axum],
        lines: &[line("Memory per idle stream, 10,000 open", "KB", Finishes)],
    },
    Trial {
        row: 7,
        work: Work::Orchestrator,
        servers: &[Ours, Python],
        lines: &[
            line("Orchestrator, cold, four agents of 200 chunks: CPU", "ms", OfBestPeer(1.0 / 25.0)),
            line("The same run: peak memory", "MB", OfBestPeer(1.0 / 3.0)),
        ],
    },
    Trial {
        row: 8,
        work: Work::IdleAgents,
        servers: &[Ours, Python],
        lines: &[
            line("Four idle agents: resident memory (RSS)", "MB", OfBestPeer(0.25)),
            line("The same, shared pages counted once (PSS)", "MB", Unset),
        ],
    },
    Trial {
        row: 9,
        work: Work::Trip,
        servers: &[Ours],
        lines: &[
            line("The whole offline trip, cold: wall time", "ms", AtMost(150.0)),
            line("The same run: first text", "ms", AtMost(50.0)),
        ],
    },
];
