//! An issuer's keys, fetched when they are needed and never more often than every few seconds.

use std::sync::Arc;
use std::time::Duration;

use a2a_core::{Error, ErrorKind};
use jsonwebtoken::Header;
use tokio::time::Instant;

use crate::{KeySet, KeysUrl};

/// How long a key that has been withdrawn may still be honoured.
const FRESH_TIME: Duration = Duration::from_secs(300);
/// The same, while the issuer cannot be reached.
const STALE_TIME: Duration = Duration::from_secs(3600);
/// Anyone can send a token with a new `kid`, and must not be able to flood the issuer by it.
const FETCH_PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct KeyCache(Arc<Shared>);

struct Shared {
    url: KeysUrl,
    /// Apart from `last_try`, so that callers with known keys do not wait for a fetch.
    fetched: parking_lot::Mutex<Option<(Instant, Arc<KeySet>)>>,
    last_try: tokio::sync::Mutex<Option<Instant>>,
}

impl KeyCache {
    pub(crate) fn new(url: KeysUrl) -> Self {
        Self(Arc::new(Shared { url, fetched: Default::default(), last_try: Default::default() }))
    }

    /// Keys that can settle whether a token with this header is the issuer's.
    pub(crate) async fn for_header(&self, header: &Header) -> Result<Arc<KeySet>, Error> {
        let has_its_key = |keys: &Arc<KeySet>| keys.matching(header).next().is_some();
        if let Some(keys) = self.younger_than(FRESH_TIME).filter(has_its_key) {
            return Ok(keys);
        }
        // In a task of its own, so that a caller who hangs up does not cut it short for the others.
        let keys = tokio::spawn(self.clone().refresh()).await.ok().flatten();
        keys.or_else(|| self.younger_than(STALE_TIME).filter(has_its_key)).ok_or_else(|| {
            ErrorKind::Unavailable.because("the issuer's keys cannot be fetched just now; try again")
        })
    }

    /// The keys, if the latest try gave any.
    async fn refresh(self) -> Option<Arc<KeySet>> {
        let mut last_try = self.0.last_try.lock().await;
        if last_try.is_none_or(|at| at.elapsed() >= FETCH_PAUSE) {
            let (keys, now) = (self.0.url.fetch().await, Instant::now());
            *last_try = Some(now);
            match keys {
                Ok(keys) => *self.0.fetched.lock() = Some((now, Arc::new(keys))),
                Err(error) => tracing::warn!("the issuer's keys: {error}"),
            }
        }
        self.0.fetched.lock().clone().filter(|(at, _)| Some(*at) == *last_try).map(|(_, keys)| keys)
    }

    fn younger_than(&self, age: Duration) -> Option<Arc<KeySet>> {
        self.0.fetched.lock().clone().filter(|(at, _)| at.elapsed() < age).map(|(_, keys)| keys)
    }
}
