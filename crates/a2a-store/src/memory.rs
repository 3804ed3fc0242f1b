//! What a database in memory holds.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use a2a_core::store::MemoryStore;

use crate::{Database, Registered};

#[derive(Default)]
pub(crate) struct Memory {
    /// By agent.
    pub tasks: HashMap<String, Arc<MemoryStore>>,
    pub agents: Vec<Registered>,
}

pub(crate) type SharedMemory = Arc<Mutex<Memory>>;

impl Database {
    pub(crate) fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().expect("nothing panics while it holds this")
    }
}
