//! Where a process keeps its tasks and its cache.

use std::path::PathBuf;
use std::time::Duration;

use a2a_core::limits::MIB;
use a2a_core::store::Retention;
use a2a_store::{Database, Location};
use serde::Deserialize;

use crate::{Settings, SetupError};

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct StoreSetting(Location);

impl TryFrom<String> for StoreSetting {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse().map(Self)
    }
}

impl Settings {
    /// The store that the settings name, or else the file `NAME.db` in the data folder.
    pub fn store_location(&self, name: &str) -> Result<Location, SetupError> {
        if let Some(StoreSetting(location)) = &self.store {
            return Ok(location.clone());
        }
        let folder = self.home.clone().or_else(|| Some(dirs::data_local_dir()?.join("caravan")));
        Ok(Location::Sqlite(folder.ok_or_else(homeless)?.join(format!("{name}.db"))))
    }

    pub async fn open_store(&self, location: &Location) -> Result<Database, a2a_store::OpenError> {
        Database::open(location, Duration::from_secs(self.tasks.lease_seconds.get().into())).await
    }

    /// For what can be fetched again.
    pub fn cache_dir(&self) -> Result<PathBuf, SetupError> {
        let usual = || Some(dirs::cache_dir()?.join("caravan"));
        self.home.as_ref().map(|home| home.join("cache")).or_else(usual).ok_or_else(homeless)
    }

    pub(crate) fn retention(&self) -> Retention {
        Retention {
            max_age: Duration::from_secs(self.tasks.keep_seconds.get().into()),
            max_bytes: (self.tasks.keep_megabytes.get() as usize).saturating_mul(MIB),
        }
    }
}

fn homeless() -> SetupError {
    SetupError("this user has no home folder; set CARAVAN_HOME to a folder for Caravan's data".into())
}
