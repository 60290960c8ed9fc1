//! The objects and the settings at one time, and what the policy and the companion would make of them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use gateway_cert_planner::{
    Finding, Generated, Kind, LookupError, ObjectName, Preview, Settings, Write, WriteOutcome,
    reconcile::Features,
};
use serde_json::Value;

use super::objects::{Objects, Replaced};

/// A route may wait for a listener, which waits for a Certificate, which waits for that route.
const MAX_PASSES: usize = 6;

#[derive(Clone)]
pub struct ClusterState {
    pub objects: Objects,
    pub settings: Settings,
    pub replaced: Replaced,
    /// By Gateway. Empty until [`Self::run_companion`].
    pub generated: BTreeMap<ObjectName, CompanionWork>,
}

/// What the companion would do for the Services and routes of one Gateway.
#[derive(Clone, Default)]
pub struct CompanionWork {
    /// Each route and Certificate that it would write, as that was before.
    pub before: BTreeMap<(Kind, ObjectName), Option<Value>>,
    /// The same for each route that it would have the policy attach.
    pub attached: BTreeMap<(Kind, ObjectName), Option<Value>>,
    pub findings: Vec<Finding>,
}

impl ClusterState {
    pub fn new(objects: Objects, settings: Settings) -> Self {
        Self { objects, settings, replaced: Replaced::new(), generated: BTreeMap::new() }
    }

    pub fn previews(&self, gateways: &BTreeSet<ObjectName>) -> Result<Vec<Preview<'_>>> {
        let preview = |id| self.preview(id, &self.settings);
        Ok(gateways.iter().map(preview).collect::<Result<_, _>>()?)
    }

    /// The write of `gateway`, if it confirmed each route that it detaches.
    pub fn once_confirmed(&self, gateway: &ObjectName) -> Result<Preview<'_>> {
        Ok(self.preview(gateway, &self.settings.clone().confirming_all())?)
    }

    fn preview(&self, id: &ObjectName, settings: &Settings) -> Result<Preview<'_>, LookupError> {
        let write = self.objects.gateway(id).map(|manifest| Write {
            manifest,
            stored: self.replaced.get(id).map_or(Some(manifest), Option::as_ref),
        });
        Preview::of(id, write, settings, &self.objects.around(id))
    }

    /// Adds the routes and Certificates that the companion would write, with the Certificates issued, and
    /// attaches the routes as the policy would.
    pub fn run_companion(
        &mut self,
        features: &Features,
        gateways: &BTreeSet<ObjectName>,
    ) -> Result<()> {
        let has_work =
            features.certificates || features.services.is_some() || self.settings.attaches_routes();
        for gateway in gateways.iter().filter(|_| has_work) {
            let mut work = CompanionWork::default();
            for _ in 0..MAX_PASSES {
                let Some(preview) = self.previews(&[gateway.clone()].into())?.pop() else { break };
                let Generated { edits, route_nudges, findings, .. } =
                    Generated::of(&preview, &self.settings, features, &self.objects)?;
                work.findings = findings;
                for edit in &edits {
                    let old = self.objects.edit(edit);
                    if edit.kind != Kind::GRANT {
                        work.before.entry((edit.kind, edit.id.clone())).or_insert(old);
                    }
                }
                for nudge in &route_nudges {
                    let (route, old) = (nudge.route.clone(), self.objects.attach(nudge));
                    work.attached.entry((route.kind, route.id)).or_insert(old);
                }
                if edits.is_empty() && route_nudges.is_empty() {
                    break;
                }
            }
            self.generated.insert(gateway.clone(), work);
        }
        Ok(())
    }

    /// What the companion would tell the Services and routes of `gateway`.
    pub fn requests(&self, gateway: &ObjectName) -> &[Finding] {
        self.generated.get(gateway).map_or(&[], |work| &work.findings)
    }

    /// The objects once each of `previews` is stored, with its ListenerSets and grants.
    pub fn admitted(&self, previews: &[Preview]) -> Objects {
        let mut objects = self.objects.clone();
        for preview in previews.iter().filter(|it| it.outcome == WriteOutcome::Accepted) {
            objects.extend(Kind::GATEWAY, preview.manifest());
            objects.extend(Kind::LISTENER_SET, preview.listener_set_manifests());
            objects.extend(Kind::GRANT, preview.grants());
        }
        objects
    }
}
