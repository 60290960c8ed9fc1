//! Turns annotated Services into HTTPRoutes, as httproute-controller did.
//!
//! | Module | Question |
//! |---|---|
//! | `wish` | What does a Service ask for? |
//! | `holders` | May it have that hostname? |
//! | `front` | Which listener does its route attach to? |
//! | `objects` | What do its route and grant look like, and which stored ones are its own? |
//! | `case` | What is written for it, or deleted? |
//! | `standing` | What is it told? |

mod case;
mod front;
mod holders;
mod objects;
mod standing;
mod wish;

use std::collections::{BTreeMap, BTreeSet};

use case::{Case, Desk};
use front::Front;
use holders::Holders;
use objects::Shelf;
use standing::{FAILED, Standing, Trouble};
pub use wish::Defaults;

use super::{Duties, Edit, Journal, Notice, Policy, journal::Fate};
use crate::{
    cluster::{Cluster, LookupError},
    finding::Remark,
    gateway::Gateway,
    kind::Kind,
    name::ObjectName,
    route::Route,
    service::Service,
};

const RECONCILED: &str = "HTTPRouteReconciled";
const DELETED: &str = "HTTPRouteDeleted";
const GRANT_FAILED: &str = "ReferenceGrantFailed";

/// What to write for the Services that name one Gateway.
pub struct Routing {
    /// In order, and before any nudge, so that a route has a new listener from its first moment.
    pub edits: Vec<Edit>,
    gateway: ObjectName,
    standings: BTreeMap<ObjectName, Standing>,
}

impl Routing {
    /// Goes on from the `duties` towards a Gateway, which is `stored` unless there is none.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub fn of(
        duties: &Duties,
        stored: Option<&Gateway>,
        policy: &Policy,
        defaults: &Defaults,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let (id, services) = (&duties.id, Service::list(cluster)?);
        let gateway_of = |service: &Service| defaults.gateway_of(&service.metadata);
        let mut desk = Desk {
            routes: Shelf::list(Kind::HTTP_ROUTE, id, cluster)?,
            grants: Shelf::list(Kind::GRANT, id, cluster)?,
            edits: Vec::new(),
        };
        let own = services.values().filter(|service| gateway_of(service).as_ref() == Some(id));
        let (mut exposed, leaving): (Vec<_>, Vec<_>) =
            own.map(|service| Case::open(service, id, &mut desk)).partition(Case::is_exposed);

        // These need no options, and a Service that is being deleted must not wait for any.
        let is_known = |service: &ObjectName| services.get(service).and_then(gateway_of).is_some();
        desk.edits.extend(desk.routes.orphans(is_known).chain(desk.grants.orphans(is_known)));
        let mut standings: Vec<_> =
            leaving.iter().map(|it| (it, it.dismiss(None, &mut desk))).collect();

        exposed.sort_by_cached_key(|case| case.rank(id.namespace()));
        match (stored, &duties.plan, &policy.settings) {
            (_, None, _) | (.., Err(_)) => {}
            _ if policy.monitors || exposed.is_empty() => {}
            (None, ..) => standings.extend(
                exposed
                    .iter()
                    .map(|it| (it, it.dismiss(Some(Trouble::GatewayNotFound), &mut desk))),
            ),
            (Some(gateway), Some(plan), Ok(settings)) => {
                let front = Front::new(gateway, plan, settings, defaults, cluster)?;
                let heard: BTreeSet<_> =
                    exposed.iter().chain(&leaving).flat_map(Case::route_ids).collect();
                let routes = Route::list(cluster)?;
                let others = routes
                    .iter()
                    .filter(|it| it.kind != Kind::HTTP_ROUTE || !heard.contains(&it.id()));
                let mut holders = Holders::new(&front, others);
                standings.extend(
                    exposed.iter().map(|it| (it, it.decide(&front, &mut holders, &mut desk))),
                );
            }
        }
        let standings =
            standings.into_iter().map(|(case, it)| (case.service.metadata.id(), it)).collect();
        Ok(Self { edits: desk.edits, gateway: id.clone(), standings })
    }

    /// How many Services are `Reconciled`, `Pending` or `Failed`.
    pub fn counts(&self, failed: &[(Edit, String)]) -> BTreeMap<&'static str, usize> {
        let failed: BTreeSet<_> = failed.iter().filter_map(|(edit, _)| edit.service()).collect();
        let mut counts = BTreeMap::new();
        for (service, standing) in &self.standings {
            let has_failed = standing.findings(service).iter().any(|it| it.reason() == FAILED);
            let state = match standing.routed {
                _ if has_failed || failed.contains(service) => "Failed",
                Some(_) => "Reconciled",
                None if standing.is_accepted => "Pending",
                None => continue,
            };
            *counts.entry(state).or_default() += 1;
        }
        counts
    }

    /// What `journal` lacks, now that some edits are `made` and some `failed`, each with the `uid`
    /// of the Service to tell.
    pub fn news(
        &self,
        made: &[Edit],
        failed: &[(Edit, String)],
        journal: &mut Journal<ObjectName>,
    ) -> Vec<(Notice<ObjectName>, String)> {
        let deleted = made.iter().filter(|it| it.kind == Kind::HTTP_ROUTE && it.json.is_null());
        let deleted = deleted.filter_map(|route| {
            Some((
                route.service()?,
                Remark::finding(DELETED, "HTTPRoute {} was deleted.", &[route.id.as_str()]),
            ))
        });
        let failed = failed.iter().filter_map(|(edit, cause)| {
            let reason = if edit.kind == Kind::GRANT { GRANT_FAILED } else { FAILED };
            let template = "{} {} could not be changed. Mend the cause, and it is tried again: {}";
            Some((
                edit.service()?,
                Remark::finding(reason, template, &[edit.kind.name, edit.id.as_str(), cause]),
            ))
        });
        let standing = (self.standings.iter()).flat_map(|(service, it)| {
            it.findings(service).into_iter().map(move |finding| (service, finding))
        });
        let notices: Vec<_> = (deleted.chain(failed).chain(standing))
            .map(|(service, finding)| Notice {
                is_warning: ![RECONCILED, DELETED].contains(&finding.reason()),
                ..Notice::new(service.clone(), None, &finding, &self.gateway)
            })
            .collect();

        let uid = |service: &ObjectName| Some(self.standings.get(service)?.uid.clone());
        // While its route is being mended, what it was last told about that still stands.
        let is_open = |service: &ObjectName, reason: &str| {
            reason != FAILED
                && self
                    .standings
                    .get(service)
                    .is_some_and(|it| it.is_accepted && it.routed.is_none())
        };
        journal.update(
            &notices,
            uid,
            |to, _, reason| if is_open(to, reason) { Fate::Open } else { Fate::Over },
        )
    }
}
