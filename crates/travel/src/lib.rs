//! Places, trip requests and travel facts.
