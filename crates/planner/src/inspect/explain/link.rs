//! One thing that must hold for a hostname to be served.

use super::kubectl::Kubectl;
use crate::{diagnostic::Reason, k8s::LookupError};

/// The links, in the order in which they are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A Certificate claims the hostname, and wins it.
    Certificate,
    /// cert-manager has issued it.
    Issuance,
    /// The Gateway may read the Secret.
    Grant,
    /// The stored Gateway has the listener.
    Listener,
    /// The Gateway's controller has taken it.
    Status,
    /// A route is attached.
    Routes,
    /// The condition `Served` is true. It stands for the links that a tenant cannot see.
    Served,
}

/// Whether a link holds, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum LinkState {
    Sound,
    Unknown,
    Broken,
}

/// What breaks a link. It decides which unrendered manifests could change that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// There is no Certificate, or no route.
    Missing,
    /// No ReferenceGrant opens the Secret.
    Grant,
    /// A route or a Service is refused the Certificate that it asks for.
    Request,
    /// A route that is present does not attach, or is in the way.
    Route,
    /// The Gateway and the Certificates that are present disagree.
    Conflict,
}

impl Cause {
    pub fn of(reason: Reason) -> Self {
        match reason {
            Reason::MissingReferenceGrant => Self::Grant,
            Reason::HostnameTaken | Reason::RoutesWouldDetach => Self::Route,
            _ => Self::Conflict,
        }
    }
}

/// What was found at one step.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Link {
    pub step: Step,
    pub state: LinkState,
    /// It quotes users' text, which whoever shows it must escape.
    pub sentence: String,
    /// Fixes a broken link or, where only a person can, shows them the cause.
    pub fix: Option<Kubectl>,
    pub(super) cause: Cause,
}

impl Link {
    pub(super) fn caused_by(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }
}

impl Step {
    /// One word, for people and for scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Certificate => "certificate",
            Self::Issuance => "issuance",
            Self::Grant => "grant",
            Self::Listener => "listener",
            Self::Status => "status",
            Self::Routes => "routes",
            Self::Served => "served",
        }
    }

    pub(super) fn ok(self, sentence: impl Into<String>) -> Link {
        let cause = match self {
            Self::Routes => Cause::Route,
            Self::Grant => Cause::Grant,
            _ => Cause::Conflict,
        };
        Link { step: self, state: LinkState::Sound, sentence: sentence.into(), fix: None, cause }
    }

    pub(super) fn unknown(self, sentence: impl Into<String>) -> Link {
        Link { state: LinkState::Unknown, ..self.ok(sentence) }
    }

    pub(super) fn broken(
        self,
        sentence: impl Into<String>,
        fix: impl Into<Option<Kubectl>>,
    ) -> Link {
        Link { state: LinkState::Broken, fix: fix.into(), ..self.ok(sentence) }
    }

    pub(super) fn unlisted(self, kinds: &str, error: &LookupError) -> Link {
        self.unknown(format!("{kinds} could not be listed: {error}"))
    }
}
