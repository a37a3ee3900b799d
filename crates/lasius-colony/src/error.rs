/// Why a request could not be carried out.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input or a setting is at fault; the message names the place and the value.
    #[error("{0}")]
    Invalid(String),
    /// The input is well formed, but nothing that keeps its rules was found.
    #[error("{0}")]
    NoSolution(String),
    /// The system failed us, as with a full disk.
    #[error("{0}")]
    System(String),
    /// Raised by the caller's own problem or observer, and handed back intact.
    #[error(transparent)]
    Caller(Box<dyn std::error::Error + Send + Sync>),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Says where a fault in the input lies, such as in which file.
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            other => other,
        }
    }
}

/// Formats an [`Error::Invalid`].
#[macro_export]
macro_rules! invalid {
    ($($message:tt)*) => { $crate::Error::Invalid(format!($($message)*)) };
}

/// Returns an [`Error::Invalid`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        match $condition {
            true => {}
            false => return Err($crate::invalid!($($message)*).into()),
        }
    };
}
