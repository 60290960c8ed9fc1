//! One thing that must hold for a hostname to be served.

use super::kubectl::Kubectl;
use crate::k8s::LookupError;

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
        Link { step: self, state: LinkState::Sound, sentence: sentence.into(), fix: None }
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
