//! Size limits, in bytes. Whatever passes one is refused with a message that names it.

pub const MIB: usize = 1024 * 1024;

/// The body of one request to a server.
pub const REQUEST: usize = 16 * MIB;
/// Everything that one task produces.
pub const TASK_OUTPUT: usize = 64 * MIB;
/// An agent card, as a client reads it.
pub const CARD: usize = MIB;
/// One event of a stream, as a client reads it.
pub const EVENT: usize = 16 * MIB;
/// A reply that is not a stream: room for [`TASK_OUTPUT`] in base64.
pub const REPLY: usize = 96 * MIB;
