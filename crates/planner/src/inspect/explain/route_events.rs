//! What the companion has told routes of their Certificates, for someone who cannot work that out.

use serde::Deserialize;

use crate::{
    diagnostic::Reason,
    k8s::{Cluster, Hostname, Kind, NAME, Route},
    reconcile::DnsPlan,
};

/// The companion's Events on routes, the latest first. Kubernetes keeps each for an hour.
pub(super) struct RouteEvents(Vec<Event>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Event {
    involved_object: Involved,
    reporting_component: String,
    #[serde(rename = "eventTime")]
    time: String,
    r#type: String,
    pub reason: String,
    pub message: String,
}

#[derive(Deserialize)]
struct Involved {
    uid: String,
}

impl Event {
    fn is_about_record(&self) -> bool {
        DnsPlan::has_reason(&self.reason)
    }

    pub fn is_warning(&self) -> bool {
        self.r#type == "Warning"
    }
}

impl RouteEvents {
    /// There are none if they may not be listed.
    pub fn list(cluster: &dyn Cluster) -> Self {
        let mut events: Vec<Event> = Kind::EVENT.list(cluster, &[]).unwrap_or_default();
        events.retain(|event| event.reporting_component == NAME);
        events.sort_by(|a, b| b.time.cmp(&a.time));
        Self(events)
    }

    /// Why `route` gets no Certificate for `hostname`, if that is the latest that it has heard of it.
    pub fn refusal(&self, route: &Route, hostname: &Hostname) -> Option<&Event> {
        self.latest(route.metadata.uid.as_deref()?, hostname).filter(|event| event.is_warning())
    }

    /// Why `hostname` has no record, if that is the latest that `route` has heard of it.
    pub fn unpublished(&self, route: &Route, hostname: &Hostname) -> Option<&Event> {
        self.about(route.metadata.uid.as_deref()?, hostname)
            .find(|event| event.is_about_record())
            .filter(|event| event.is_warning())
    }

    /// The latest that the route with this `uid` has heard of the certificate for `hostname`.
    pub fn latest(&self, uid: &str, hostname: &Hostname) -> Option<&Event> {
        self.about(uid, hostname).find(|event| !event.is_about_record())
    }

    fn about<'a>(&'a self, uid: &str, hostname: &Hostname) -> impl Iterator<Item = &'a Event> {
        let is_about_it = move |event: &&Event| {
            let is_for_all = [Reason::IssuerNotAllowed, Reason::GatewayNotFound]
                .iter()
                .any(|it| it.as_str() == event.reason)
                || event.message.contains("no Certificate while");
            let mut words =
                event.message.split([' ', ':', ',']).map(|word| word.trim_end_matches('.'));
            event.involved_object.uid == uid
                && (is_for_all || words.any(|word| word.parse().as_ref() == Ok(hostname)))
        };
        self.0.iter().filter(is_about_it)
    }
}
