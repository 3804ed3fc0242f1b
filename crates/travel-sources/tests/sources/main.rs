//! The sources through their public API, against the stand-ins.

mod cache;
mod failures;
mod finding_pages;
mod listings;
mod phrases;
mod rates;
mod rig;
mod settings;
