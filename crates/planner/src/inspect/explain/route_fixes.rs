//! The commands that give a hostname a route on its listener.

use std::collections::BTreeSet;

use serde_json::json;

use super::{
    kubectl::{GATEWAY, Kubectl, LISTENER_SET},
    link::{Cause, Link, Step},
    path::Path,
};
use crate::{
    inspect::preview::WriteOutcome,
    k8s::{
        ALLOWED_ROUTES, Kind, ListenerSet, NamespaceScope, NotAttached, Reference, Route, Section,
    },
    plan::TenantRoute,
};

impl Path<'_> {
    /// Adds the listener to a route, and takes away no parent that works.
    pub(super) fn attach(self, route: &Route) -> Kubectl {
        let home = &route.metadata.namespace;
        // The companion would undo a change to the route of a Service.
        let is_generated = TenantRoute::of(route, &self.preview.id).is_generated;
        if let Some(service) =
            route.spec.backends().find_map(|it| it.service(home)).filter(|_| is_generated)
        {
            return Kubectl::on("describe", "service", &service);
        }
        let (parents, parent_ref) = (route.spec.parent_refs(), self.section.id().parent_ref());
        let unused = parents.iter().position(|it| self.is_unused(route, it));
        // The CRD takes two parents on one object only if both name a section.
        let clashes = parents.iter().enumerate().any(|(index, it)| {
            let is_on_it = route.selects(it, self.section) != Err(NotAttached::OtherParent);
            is_on_it && it.section_name.is_none() && Some(index) != unused
        });
        let patch = match unused {
            _ if clashes => return Kubectl::on_route("edit", route),
            Some(index) => {
                json!({ "op": "replace", "path": format!("/spec/parentRefs/{index}"), "value": parent_ref })
            }
            None if parents.is_empty() => {
                json!({ "op": "add", "path": "/spec/parentRefs", "value": [parent_ref] })
            }
            None => json!({ "op": "add", "path": "/spec/parentRefs/-", "value": parent_ref }),
        };
        Kubectl::on_route("patch", route).patch("json", &json!([patch]))
    }

    /// Whether `parent` picks no listener of this Gateway, or is its name in a namespace that has no such Gateway.
    fn is_unused(self, route: &Route, parent: &Reference) -> bool {
        let (preview, home) = (self.preview, &route.metadata.namespace);
        let gateway = parent.parent(Kind::GATEWAY, home);
        if let Some(other) = gateway.as_ref().filter(|it| **it != preview.id) {
            let exists = self
                .context
                .previews
                .iter()
                .any(|it| it.id == *other && it.outcome != WriteOutcome::NotFound);
            return other.name() == preview.id.name() && !exists;
        }
        let sets = preview.sets.iter().chain(&preview.by_hand).flat_map(ListenerSet::sections);
        let mut all = Section::all(Kind::GATEWAY, &preview.id, &preview.listeners).chain(sets);
        let is_here = gateway.is_some()
            || route.selects(parent, self.section) != Err(NotAttached::OtherParent);
        is_here && !all.any(|section| route.selects(parent, section).is_ok())
    }

    pub(super) fn allow(self, namespace: &str) -> Option<Kubectl> {
        let mut namespaces = match self.section.listener.route_namespaces() {
            NamespaceScope::Named(names) => names.iter().cloned().collect(),
            _ => BTreeSet::from([self.section.parent.namespace().to_owned()]),
        };
        namespaces.insert(namespace.into());
        let list = Vec::from_iter(namespaces).join(",");
        match self.claim.filter(|claim| !claim.place.is_manual()) {
            // Its data plane takes no list, and to admit all namespaces is for the owner to decide.
            Some(_) if self.context.gateway(&self.preview.id).lacks_selectors => {
                Some(Kubectl::on("edit", GATEWAY, &self.preview.id))
            }
            // It follows no annotation until it has consent.
            Some(claim) if claim.adopted => {
                self.context.consent(self.preview, &claim.certificate, &claim.hostname)
            }
            Some(claim) if claim.listener.is_shared() => {
                Some(Kubectl::annotate(GATEWAY, &self.preview.id, ALLOWED_ROUTES, &list))
            }
            Some(claim) => Some(
                Kubectl::on_claimant("annotate", &claim.certificate).setting(ALLOWED_ROUTES, &list),
            ),
            None => Some(self.edit_parent()),
        }
    }

    pub(super) fn edit_parent(self) -> Kubectl {
        let resource = if self.section.is_on_gateway() { GATEWAY } else { LISTENER_SET };
        Kubectl::on("edit", resource, self.section.parent)
    }

    /// Proposes a route that the listener would take, or else the change that lets it take one.
    pub(super) fn no_route(self, routes: &[Route]) -> Link {
        let hostname = self.hostname.as_str();
        let sentence = format!("No route takes {hostname} on this listener");
        let namespace =
            self.claim.map_or(self.section.parent, |claim| &claim.certificate).namespace();
        // A route of another kind, such as a TLSRoute, may be the one that was meant to take it.
        let is_meant = |route: &Route| {
            route.holds_hostnames()
                && !route.is_acme_challenge()
                && self.preview.is_named_by(route)
                && route.spec.hostnames().any(|it| it == *self.hostname)
        };
        let cause =
            if self.context.all_routes().any(is_meant) { Cause::Route } else { Cause::Missing };
        let admits = |kind| self.section.admits(kind, namespace, &self.context.namespaces);
        let mut kinds = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::TLS_ROUTE].into_iter();
        let Some(kind) = kinds.find(|&kind| admits(kind) != Err(NotAttached::KindNotAllowed))
        else {
            return Step::Routes
                .unknown("The listener takes only kinds of route that are not read.");
        };
        let namespace = match admits(kind) {
            Ok(()) => namespace,
            Err(NotAttached::NamespaceNotAllowed) if self.claim.is_some() => {
                return Step::Routes
                    .broken(
                        format!("{sentence}, which allows none from {namespace}."),
                        self.allow(namespace),
                    )
                    .caused_by(cause);
            }
            Err(_) => "NAMESPACE",
        };
        let name = self.hostname.object_name();
        let is_taken =
            routes.iter().any(|it| it.metadata.name == name && it.metadata.namespace == namespace);
        let (key, name) =
            if is_taken { ("generateName", format!("{name}-")) } else { ("name", name) };
        let route = json!({
            "apiVersion": kind.api_version(),
            "kind": kind.name,
            "metadata": { key: name, "namespace": namespace },
            "spec": {
                "parentRefs": [self.section.id().parent_ref()],
                "hostnames": [hostname],
                "rules": [{ "backendRefs": [{ "name": "SERVICE", "port": "PORT" }] }],
            },
        });
        Step::Routes.broken(format!("{sentence}."), Kubectl::create(route)).caused_by(cause)
    }
}
