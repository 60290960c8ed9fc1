//! What each link of an explanation is about.

use super::context::Context;
use crate::{
    inspect::preview::Preview,
    k8s::{Hostname, Section},
    plan::Accepted,
};

/// A hostname with the listener that is planned for it.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    pub context: &'a Context<'a>,
    pub preview: &'a Preview<'a>,
    pub hostname: &'a Hostname,
    pub section: Section<'a>,
    /// A manual listener has none.
    pub claim: Option<&'a Accepted>,
}
