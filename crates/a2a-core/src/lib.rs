//! The Agent2Agent protocol: model, task engine, server and client.
