//! Where one Service stands, and how it is told.

use super::{front::Attachment, holders::Denial, wish::Typo};
use crate::{
    finding::{Finding, Remark},
    hostname::Hostname,
    name::ObjectName,
    service::Service,
};

pub(super) const FAILED: &str = "HTTPRouteFailed";

#[derive(Default)]
pub(super) struct Standing {
    pub uid: String,
    /// It is to have a route, whether or not it has one yet.
    pub is_accepted: bool,
    /// Set once the stored route is as it should be.
    pub routed: Option<Route>,
    pub troubles: Vec<Trouble>,
}

pub(super) struct Route {
    id: ObjectName,
    hostname: Hostname,
    /// The listener's name, and the kind and name of what has it.
    parent: [String; 3],
}

pub(super) enum Trouble {
    Typo(Typo),
    Denied(Hostname, Denial),
    GatewayNotFound,
    /// Its route has no consent, and was there first.
    AsFound,
    /// Its route names this listener, which does not take it.
    Unattached(String),
}

impl Standing {
    pub fn of(service: &Service) -> Self {
        let uid = service.metadata.uid.clone().unwrap_or_default();
        Self { uid, is_accepted: true, ..Self::default() }
    }

    pub fn refused(service: &Service, trouble: Option<Trouble>) -> Self {
        Self { is_accepted: false, troubles: Vec::from_iter(trouble), ..Self::of(service) }
    }

    /// Notes that the stored route `id` has `attachment`. With two parents, it is still on its way.
    pub fn arrive(&mut self, id: ObjectName, hostname: &Hostname, attachment: &Attachment) {
        let [only] = attachment.parents.as_slice() else { return };
        let text = |key| only.get(key).and_then(|it| it.as_str()).unwrap_or_default().to_owned();
        if !attachment.is_sound {
            self.troubles.push(Trouble::Unattached(text("sectionName")));
        }
        let parent =
            [text("sectionName"), text("kind"), format!("{}/{}", text("namespace"), text("name"))];
        self.routed = Some(Route { id, hostname: hostname.clone(), parent });
    }

    pub fn findings(&self, service: &ObjectName) -> Vec<Finding> {
        let routed =
            self.routed.iter().map(|Route { id, hostname, parent: [listener, kind, parent] }| {
                let template = "Service {} has HTTPRoute {} for {}, on listener {} of {} {}.";
                let values =
                    [service.as_str(), id.as_str(), hostname.as_str(), listener, kind, parent];
                Remark::finding(super::RECONCILED, template, &values)
            });
        routed.chain(self.troubles.iter().map(|trouble| trouble.finding(service))).collect()
    }
}

impl Trouble {
    fn finding(&self, service: &ObjectName) -> Finding {
        let (id, namespace) = (service.as_str(), service.namespace());
        let denied = |hostname: &Hostname, template, more: &[&str]| {
            Remark::finding(FAILED, template, &[&[id, hostname.as_str()], more].concat())
        };
        match self {
            Self::Typo((name, bad)) => Remark::finding(
                FAILED,
                "InvalidAnnotation: on Service {}, httproute.controller/{} has \"{}\". Use {}.",
                &[id, name, &bad.found, &bad.expected],
            ),
            Self::GatewayNotFound => Remark::finding(
                FAILED,
                "GatewayNotFound: Service {} names a Gateway that does not exist. \
                 Create it, or correct httproute.controller/gateway and gateway-namespace.",
                &[id],
            ),
            Self::Denied(hostname, Denial::NamespaceNotAllowed) => denied(
                hostname,
                "NamespaceNotAllowed: Service {} gets no route for {}: its namespace is not allowed. \
                 Add {}=<hostname> to the Gateway's gateway-cert-operator.io/allowed-namespaces.",
                &[namespace],
            ),
            Self::Denied(hostname, Denial::HostnameNotAllowed) => denied(
                hostname,
                "HostnameNotAllowed: Service {} gets no route for {}: no entry covers it. \
                 Add {}=<hostname> to the Gateway's gateway-cert-operator.io/allowed-namespaces.",
                &[namespace],
            ),
            Self::Denied(hostname, Denial::UnderWildcard(wildcard)) => denied(
                hostname,
                "HostnameNotAllowed: Service {} gets no route for {}: {} is someone else's. \
                 Add {}=<hostname> to the Gateway's gateway-cert-operator.io/allowed-namespaces.",
                &[wildcard, namespace],
            ),
            Self::Denied(hostname, Denial::Taken(holder)) => denied(
                hostname,
                "HostnameTaken: Service {} gets no route for {}: namespace {} serves or routes it. \
                 Use another hostname, or have it removed there.",
                &[holder],
            ),
            Self::AsFound => Remark::finding(
                "NamespaceNotAllowed",
                "Service {} has its route only because that was there first. \
                 List {} and every other tenant in gateway-cert-operator.io/allowed-namespaces.",
                &[id, namespace],
            ),
            Self::Unattached(listener) => Remark::finding(
                "NoMatchingListener",
                "the route of Service {} names listener {}, which does not take it. It needs one \
                 for its hostname, such as a Certificate's, that allows the Gateway's namespace.",
                &[id, listener],
            ),
        }
    }
}
