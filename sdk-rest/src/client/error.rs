use super::{Complaint, Reply};
use reqwest::StatusCode;
use std::fmt;
use tfsdk::Error;

/// A request that the API has refused. Find it with [`Error::cause`].
#[derive(Debug)]
pub struct ApiError {
    status: StatusCode,
    request: String,
    message: String,
    /// As the API spells them, likeliest first.
    pub(crate) fields: Vec<String>,
}

impl ApiError {
    /// The reply's status.
    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// What the API said.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ApiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if self.message.is_empty() { "" } else { ": " };
        write!(
            f,
            "{} answered {}{separator}{}",
            self.request, self.status, self.message
        )
    }
}

impl std::error::Error for ApiError {}

impl Reply {
    pub(crate) fn refusal(&self) -> Error {
        let complaint = Complaint::of(self);
        let refusal = ApiError {
            status: self.status(),
            request: format!("{} {}", self.method, self.url.path()),
            message: complaint.to_message(),
            fields: complaint.fields,
        };
        refusal.into()
    }
}
