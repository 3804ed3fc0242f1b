//! Scripted model providers on loopback, for tests.
