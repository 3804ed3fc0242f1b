//! One streaming interface to language model providers.
