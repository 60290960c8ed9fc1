//! The tests for what Gateway API allows and the Gateway's data plane cannot serve.
//!
//! They refuse a new listener and hold back a move. What is stored only gets a warning.

use super::state::State;
use crate::{
    config::{Layout, TlsHandling},
    diagnostic::{ClaimWarning, Refusal},
    k8s::{Listener, Section},
    plan::{claims::Claim, ownership::Place},
};

impl State<'_> {
    /// Whether the shared listener can take one more Secret.
    pub(super) fn check_room_for_secret(&self, claim: &Claim) -> Result<(), Refusal> {
        let limit = self.inputs.options.profile.max_secrets;
        if self.allocations.shared.len() < limit {
            return Ok(());
        }
        // A successor must first ask for its grant, or the Secret that it replaces would never leave.
        self.check_succeeds(claim, &self.shared)?;
        Err(Refusal::SecretLimit(limit))
    }

    pub(super) fn check_tls_overlap(&self, claim: &Claim) -> Result<(), Refusal> {
        let overlapped = self.overlapped_tls_listener(claim, claim.by.layout == Layout::Shared);
        overlapped.map_or(Ok(()), |listener| Err(Refusal::OverlapsTls(listener.name().into())))
    }

    /// Why the data plane may not serve a claim at `place` as it is planned.
    pub(super) fn data_plane_warning(&self, claim: &Claim, place: &Place) -> Option<ClaimWarning> {
        let options = &self.inputs.options;
        let (is_shared, limit) = (*place == Place::Shared, options.profile.max_secrets);
        if is_shared && self.allocations.shared.len() > limit {
            Some(ClaimWarning::OverSecretLimit(limit))
        } else if let Some(listener) = self.overlapped_tls_listener(claim, is_shared) {
            Some(ClaimWarning::OverlapsTls(listener.name().into()))
        } else if place.set().is_some() && !options.has_listener_sets {
            Some(ClaimWarning::SetsUnsupported)
        } else {
            let is_ignored = options.profile.tls == TlsHandling::FromAcm && claim.is_new();
            is_ignored.then_some(ClaimWarning::SecretIgnored)
        }
    }

    /// A TLS listener that cannot work beside the claim's. One in a ListenerSet counts only against
    /// a tenant, and only if it has a hostname, since any tenant may have written it.
    fn overlapped_tls_listener(&self, claim: &Claim, is_shared: bool) -> Option<&Listener> {
        let (gateway, options) = (self.inputs.gateway, &self.inputs.options);
        if options.profile.allows_tls_overlap {
            return None;
        }
        let in_sets = self.inputs.sets.sections().map(|Section { listener, .. }| listener);
        let in_sets = in_sets.filter(|it| claim.by.foreign && it.hostname().is_some());
        gateway.manual().chain(in_sets).find(|listener| {
            let binding = listener.binding();
            (binding.protocol, binding.port) == ("TLS", options.port)
                && (is_shared || binding.hostname.is_none_or(|it| claim.hostname.intersects(it)))
        })
    }
}
