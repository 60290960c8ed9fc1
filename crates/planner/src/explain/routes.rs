//! The last link: a route that takes the hostname's requests.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    Link, Step,
    kubectl::{CERTIFICATE, GATEWAY, Kubectl},
    trace::Path,
};
use crate::{
    annotation::ALLOWED_ROUTES,
    condition::first_fault,
    gateway::Gateway,
    kind::Kind,
    options::AllowedRoutes,
    route::{Parent, Route},
};

impl Path<'_> {
    /// A TLS listener takes other kinds of route, and has no such link.
    pub fn routes(self) -> Option<Link> {
        if self.listener.binding().protocol != "HTTPS" {
            return None;
        }
        let routes = match &self.scene.routes {
            Ok(routes) => routes,
            Err(error) => return Some(Step::Routes.unlisted("Routes", error)),
        };
        let links: Vec<_> = routes.iter().filter_map(|route| self.route(route)).collect();
        let best = links.into_iter().min_by_key(|link| link.state);
        Some(best.unwrap_or_else(|| self.no_route()))
    }

    /// `None` if `route` is not meant for this hostname on this Gateway.
    fn route(self, route: &Route) -> Option<Link> {
        let gateway = &self.preview.id;
        let first = route.parents(gateway).next().filter(|_| route.takes(self.hostname))?;
        let name = format!("{} {}", route.kind, route.id().as_str());
        // One that only redirects is on the HTTP listener on purpose, and here it would loop.
        let is_meant = route.lists(self.hostname) && route.has_backend();

        if !route.parents(gateway).any(|(_, parent)| parent.selects(self.listener)) {
            let sentence = format!("{name} names another listener of the Gateway.");
            return is_meant.then(|| Step::Routes.broken(sentence, self.attach(route, first)));
        }
        let allowed = self.listener.json().get("allowedRoutes").and_then(AllowedRoutes::from_json);
        let namespaces = allowed.as_ref().and_then(|allowed| allowed.only(gateway.namespace()));
        if let Some(mut namespaces) = namespaces
            && namespaces.insert(route.id().namespace().to_owned())
        {
            let sentence = format!("{name} is in a namespace that the listener does not allow.");
            return is_meant.then(|| Step::Routes.broken(sentence, self.allow(namespaces)));
        }
        let conditions = route.conditions(gateway, self.listener);
        Some(match first_fault(&conditions) {
            Some(fault) => {
                Step::Routes.broken(format!("{name} is {fault}."), on("describe", route))
            }
            None if allowed.is_none() && conditions.is_empty() => Step::Routes
                .unknown(format!("{name} attaches if its namespace has the labels for it.")),
            None => Step::Routes.sound(format!("{name} attaches to it.")),
        })
    }

    /// Adds the listener to a route, and takes away no parent that works.
    fn attach(self, route: &Route, (index, parent): (usize, &Parent)) -> Kubectl {
        let works = self.preview.listeners.iter().any(|listener| parent.selects(listener));
        let (op, place) = match (works, &parent.section_name) {
            (false, _) => ("replace", index.to_string()),
            (true, Some(_)) => ("add", "-".into()),
            // The CRD takes two parents on one Gateway only if both name a section.
            (true, None) => return on("edit", route),
        };
        let pointer = format!("/spec/parentRefs/{place}");
        let patch = json!([{ "op": op, "path": pointer, "value": self.parent_ref() }]);
        on("patch", route).patch("json", &patch)
    }

    fn allow(self, namespaces: BTreeSet<String>) -> Option<Kubectl> {
        match self.claim {
            // It follows no annotation until it has consent.
            Some(claim) if claim.adopted => {
                self.scene.consent(self.preview, &claim.certificate, &claim.hostname)
            }
            Some(claim) => {
                let list = Vec::from_iter(namespaces).join(",");
                Some(Kubectl::annotate(CERTIFICATE, &claim.certificate, ALLOWED_ROUTES, &list))
            }
            None => Some(Kubectl::on("edit", GATEWAY, &self.preview.id)),
        }
    }

    fn no_route(self) -> Link {
        let hostname = self.hostname.as_str();
        let owner = self.claim.map_or(&self.preview.id, |claim| &claim.certificate);
        let route = json!({
            "apiVersion": Kind::HTTP_ROUTE.api_version(),
            "kind": Kind::HTTP_ROUTE.name,
            "metadata": { "name": self.hostname.object_name(), "namespace": owner.namespace() },
            "spec": {
                "parentRefs": [self.parent_ref()],
                "hostnames": [hostname],
                "rules": [{ "backendRefs": [{ "name": "SERVICE", "port": "PORT" }] }],
            },
        });
        let sentence = format!("No route takes {hostname} on this listener.");
        Step::Routes.broken(sentence, Kubectl::create(route))
    }

    fn parent_ref(self) -> Value {
        let gateway = &self.preview.id;
        json!({
            "group": Gateway::GROUP,
            "kind": Gateway::KIND,
            "namespace": gateway.namespace(),
            "name": gateway.name(),
            "sectionName": self.listener.name(),
        })
    }
}

fn on(verb: &str, route: &Route) -> Kubectl {
    Kubectl::on(verb, &route.kind.to_lowercase(), &route.id())
}
