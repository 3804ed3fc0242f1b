"""Generates the tables that the `travel` crate embeds."""
