//! The protocol's errors and their codes on the wire.

/// A refusal that travels to the caller.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ErrorKind {
    Parse,
    InvalidRequest,
    MethodNotFound,
    InvalidParams,
    Internal,
    /// An internal error that should pass, after which the same call is safe to make again.
    Unavailable,
    TaskNotFound,
    TaskNotCancelable,
    PushNotSupported,
    UnsupportedOperation,
    ContentTypeNotSupported,
    VersionNotSupported,
    /// A code from another agent that nothing here acts on.
    Other(i64),
}

/// Each kind with its JSON-RPC code and its 1.0 `reason`.
const CODES: [(ErrorKind, i64, Option<&str>); 12] = [
    (ErrorKind::Parse, -32700, None),
    (ErrorKind::InvalidRequest, -32600, None),
    (ErrorKind::MethodNotFound, -32601, None),
    (ErrorKind::InvalidParams, -32602, None),
    (ErrorKind::Internal, -32603, None),
    (ErrorKind::Unavailable, -32603, None),
    (ErrorKind::TaskNotFound, -32001, Some("TASK_NOT_FOUND")),
    (ErrorKind::TaskNotCancelable, -32002, Some("TASK_NOT_CANCELABLE")),
    (ErrorKind::PushNotSupported, -32003, Some("PUSH_NOTIFICATION_NOT_SUPPORTED")),
    (ErrorKind::UnsupportedOperation, -32004, Some("UNSUPPORTED_OPERATION")),
    (ErrorKind::ContentTypeNotSupported, -32005, Some("CONTENT_TYPE_NOT_SUPPORTED")),
    (ErrorKind::VersionNotSupported, -32009, Some("VERSION_NOT_SUPPORTED")),
];

impl ErrorKind {
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into() }
    }

    pub fn from_code(code: i64) -> Self {
        CODES.iter().find(|row| row.1 == code).map_or(Self::Other(code), |row| row.0)
    }

    pub fn code(self) -> i64 {
        match self {
            Self::Other(code) => code,
            kind => CODES.iter().find(|row| row.0 == kind).expect("every named kind has a code").1,
        }
    }

    pub(crate) fn reason(self) -> Option<&'static str> {
        CODES.iter().find(|row| row.0 == self)?.2
    }
}
