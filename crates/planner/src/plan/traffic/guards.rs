//! What stands between a client and the routes of a listener: its `tls.options`, the client validation
//! of its port, and the policies that name it.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::{
    diagnostic::{Guard, LostGuard},
    k8s::{AttachedPolicy, Gateway, Kind, ObjectName, PolicyTarget},
    plan::ownership::ServingListener,
};

/// Those of one Gateway and its ListenerSets.
pub(crate) struct Guards<'a> {
    gateway: &'a Gateway,
    policies: HashMap<PolicyTarget<'a>, Vec<(Kind, ObjectName)>>,
}

impl<'a> Guards<'a> {
    pub fn new(gateway: &'a Gateway, all: &'a [(Kind, AttachedPolicy)]) -> Self {
        let mut policies = HashMap::<_, Vec<_>>::new();
        for (kind, policy) in all {
            for target in policy.targets() {
                policies.entry(target).or_default().push((*kind, policy.metadata.id()));
            }
        }
        Self { gateway, policies }
    }

    /// The first guard of `from` that `to` lacks. If the two are versions of one listener, an option
    /// may get another value: the owner has written that, whereas a slip can leave the option out.
    pub fn lost(&self, from: &ServingListener, to: &ServingListener) -> Option<LostGuard> {
        let (port, next_port) = (from.binding().port, to.binding().port);
        let is_kept = |(key, value): (&String, &Value)| {
            let kept = to.listener.tls_options().find(|&(other, _)| other == key);
            kept.is_some_and(|(_, kept)| kept == value || from.is_same_listener(to))
        };
        let option = (from.listener.tls_options())
            .find(|&option| !is_kept(option))
            .map(|(key, _)| Guard::TlsOption(key.clone()));
        let validation = (self.gateway.client_validation(port))
            .filter(|_| from.binding().protocol == "HTTPS")
            .filter(|&validation| self.gateway.client_validation(next_port) != Some(validation))
            .map(|_| Guard::ClientValidation { port, next_port });
        let policy = || {
            let (had, has) = (self.policies_on(from), self.policies_on(to));
            had.difference(&has).next().map(|(kind, id)| Guard::Policy(*kind, id.clone()))
        };
        let id = |listener: &ServingListener| listener.section(&self.gateway.id).id();
        Some(LostGuard {
            guard: option.or(validation).or_else(policy)?,
            from: id(from),
            to: id(to),
        })
    }

    /// Those that name the listener, its ListenerSet or the whole Gateway.
    fn policies_on<'s>(
        &'s self,
        listener: &'s ServingListener,
    ) -> BTreeSet<&'s (Kind, ObjectName)> {
        let section = listener.section(&self.gateway.id);
        let targets = [
            (section.kind, section.parent.clone(), Some(listener.name())),
            (section.kind, section.parent.clone(), None),
            (Kind::GATEWAY, self.gateway.id.clone(), None),
        ];
        targets.iter().filter_map(|target| self.policies.get(target)).flatten().collect()
    }
}
