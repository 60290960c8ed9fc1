//! What must hold of Secrets and grace periods, stated again without the planner's code.

use std::{collections::BTreeMap, time::SystemTime};

use gateway_cert_planner::{Kind, ObjectName};
use gateway_cert_support::{FakeCluster, objects::text};

use super::{
    people::GRACE,
    rules::{Admitted, claims, holdings, is_ready},
    server::policy,
};

/// A Gateway, a namespace and a hostname.
type Claim = (ObjectName, String, String);

/// When the companion last began a pass in which it could see each claim.
#[derive(Default)]
pub struct Sightings(BTreeMap<Claim, SystemTime>);

impl Sightings {
    pub fn note(&mut self, gateway: &ObjectName, seen: &FakeCluster, now: SystemTime) {
        for (secret, hostname) in claims(gateway, seen) {
            self.0.insert((gateway.clone(), secret.namespace().into(), hostname), now);
        }
    }

    /// The namespaces and hostnames that no nudge of `gateway` may release `now`.
    pub fn recent(&self, gateway: &ObjectName, now: SystemTime) -> Vec<(String, String)> {
        let recent = self.0.iter().filter(|&((own, ..), &at)| own == gateway && now < at + GRACE);
        recent.map(|((_, namespace, hostname), _)| (namespace.clone(), hostname.clone())).collect()
    }
}

impl Admitted<'_> {
    /// Whether the listener must stay, whatever Certificates the policy sees.
    pub fn is_protected(&self, namespace: &str, hostname: &str) -> bool {
        let is_listed =
            |all: &[(String, String)]| all.contains(&(namespace.into(), hostname.into()));
        policy(self.seen)["spec"]["settings"]["gracePeriodSeconds"].is_number()
            && self.unreleased.is_none_or(is_listed)
    }

    pub fn makes_before_it_breaks(&self, meet: &mut impl FnMut(&'static str)) {
        let after = holdings(self.stored);
        for (old, hostname) in self.old.map(holdings).unwrap_or_default() {
            let is_same =
                |it: &&(ObjectName, _)| it.1 == hostname && it.0.namespace() == old.namespace();
            let Some((new, Some(hostname))) = after.iter().find(is_same) else { continue };
            if *new != old {
                assert!(
                    self.may_be_issued(new),
                    "{hostname} moves to {new:?}, which is not issued"
                );
                assert!(self.is_granted(new) || !self.is_granted(&old), "{new:?} has no grant");
                meet("a hostname that moves to a new Secret");
            } else if claims(self.id, self.seen).all(|(secret, _)| secret != old) {
                meet("a hostname that stays on a Secret which no Certificate has");
            }
        }
    }

    fn may_be_issued(&self, secret: &ObjectName) -> bool {
        self.seen.all(Kind::CERTIFICATE).any(|(id, it)| {
            ObjectName::new(id.namespace(), text(&it["spec"]["secretName"])) == *secret
                && (it["status"].is_null() || is_ready(it))
        })
    }

    fn is_granted(&self, secret: &ObjectName) -> bool {
        let home = self.id.namespace();
        secret.namespace() == home
            || self.seen.all(Kind::GRANT).any(|(id, grant)| {
                let (from, to) = (&grant["spec"]["from"][0], &grant["spec"]["to"][0]);
                (from["kind"] == "Gateway" && from["namespace"] == home && to["kind"] == "Secret")
                    && ObjectName::new(id.namespace(), text(&to["name"])) == *secret
            })
    }
}
