//! The two routes that belong on an HTTP listener: an ACME challenge, and the redirect to HTTPS.

use std::cmp::Reverse;

use serde_json::json;

use super::{
    context::Context,
    kubectl::{GATEWAY, Kubectl},
    link::{Link, Step},
    path::Path,
};
use crate::{
    check::Listeners,
    diagnostic::{CheckFailure, Finding},
    inspect::preview::Preview,
    k8s::{Hostname, Kind, ObjectName, Reference, Route},
};

impl Context<'_> {
    /// The broken link of a `certificate` whose challenge for `hostname` no request can reach.
    pub(super) fn unreachable_challenge(
        &self,
        preview: &Preview,
        certificate: &ObjectName,
        hostname: &Hostname,
    ) -> Option<Link> {
        let is_its_challenge = |route: &&Route| {
            route.is_acme_challenge()
                && route.metadata.namespace == certificate.namespace()
                && route.lists(hostname)
                && route.parents_of(Kind::GATEWAY).any(|(_, id)| id == preview.id)
        };
        let route = self.routes.iter().flatten().find(is_its_challenge)?;
        let failure = self.listeners(preview, route)?.unreachable_challenge()?;
        let fix = match failure {
            CheckFailure::ChallengeUnreachable { http: None, .. } => {
                Kubectl::on("edit", GATEWAY, &preview.id)
            }
            _ => Kubectl::on_claimant("describe", certificate),
        };
        Some(
            Step::Issuance
                .broken(format!("It is not Ready, and {}", Finding::from(failure).sentence()), fix),
        )
    }

    fn listeners<'a>(&'a self, preview: &'a Preview, route: &'a Route) -> Option<Listeners<'a>> {
        let gateway = preview.gateway.as_ref()?;
        Some(Listeners { route, gateway, sets: &preview.by_hand, labels: &self.namespaces })
    }
}

impl Path<'_> {
    /// The broken link, if the one of `routes` that Gateway API prefers sends the client back here.
    pub fn redirect_loop(self, routes: &[Route]) -> Option<Link> {
        let attaches = |route: &&Route| {
            !route.is_acme_challenge()
                && route.takes(self.hostname)
                && route.attaches(self.section, &self.context.namespaces).is_ok()
        };
        let rank = |route: &&Route| {
            let closeness =
                route.spec.hostnames().map(|it| self.hostname.specificity_of(it.as_str()));
            (Reverse(closeness.flatten().max()), route.metadata.seniority())
        };
        let route = routes.iter().filter(attaches).min_by_key(rank);
        let route = route.filter(|it| it.loops_on(self.section))?;

        let http = self.context.listeners(self.preview, route)?.http_listener();
        let on_route = |verb| Kubectl::on_route(verb, route);
        let parent =
            route.spec.parent_refs().iter().position(|it| route.selects(it, self.section).is_ok());
        let fix = match (parent.filter(|_| self.section.is_on_gateway()), &http) {
            (Some(index), Some(http)) if route.spec.backends().next().is_none() => {
                let parent = Reference::to_section(Kind::GATEWAY, &self.preview.id, http);
                let pointer = format!("/spec/parentRefs/{index}");
                let patch = json!([{ "op": "replace", "path": pointer, "value": parent }]);
                on_route("patch").patch("json", &patch)
            }
            _ => on_route("edit"),
        };
        let failure = CheckFailure::RedirectLoop { listener: self.section.id().into(), http };
        let sentence = format!(
            "HTTPRoute {} is a redirect loop: {}",
            route.id().as_str(),
            Finding::from(failure).sentence()
        );
        Some(Step::Routes.broken(sentence, fix))
    }
}
