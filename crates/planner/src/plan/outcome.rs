//! The result of planning one write.

use super::accepted::Accepted;
use crate::{
    diagnostic::{Finding, warning_lines},
    k8s::{Listener, ListenerSet},
};

/// What an accepted write stores, and what its writer is told.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The whole of `spec.listeners`, or `None` if it is right as written.
    pub listeners: Option<Vec<Listener>>,
    /// The most urgent first.
    pub findings: Vec<Finding>,
    pub(crate) accepted: Vec<Accepted>,
    /// For the companion to write.
    pub(crate) sets: Vec<ListenerSet>,
    /// The other attached ListenerSets, in the order of their precedence.
    pub(crate) by_hand: Vec<ListenerSet>,
}

impl Plan {
    /// The findings as admission warnings, within what the API server carries.
    pub fn warnings(&self) -> Vec<String> {
        warning_lines(&self.findings)
    }
}
