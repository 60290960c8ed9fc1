//! The words for a hostname that is refused to anything but a Certificate.

use super::{
    claim::{EXCLUDED, namespace_full},
    text::Wording,
};
use crate::{
    diagnostic::hostname::HostnameRefusal,
    k8s::{ALLOWED_NAMESPACES, ObjectName, PREFIX},
};

impl Wording {
    pub(super) fn kept_for(self, keeper: &str) -> String {
        format!(
            "an entry keeps it for namespace {}. Use another hostname, or ask the Gateway's owner for an entry with this one.",
            self.text(keeper)
        )
    }

    /// `asking` is the object that asks for the hostname.
    pub(super) fn hostname_refusal(self, refusal: &HostnameRefusal, asking: &ObjectName) -> String {
        let namespace = self.text(asking.namespace());
        let add =
            format!("Add {namespace}=<hostname> to the Gateway's {PREFIX}{ALLOWED_NAMESPACES}.");
        match refusal {
            HostnameRefusal::NamespaceNotAllowed => format!("its namespace is not allowed. {add}"),
            HostnameRefusal::NamespaceNotSelected(selector) => {
                self.not_selected(selector, &namespace)
            }
            HostnameRefusal::HostnameNotAllowed => format!("no entry covers it. {add}"),
            HostnameRefusal::Excluded => EXCLUDED.into(),
            HostnameRefusal::UnderWildcard(wildcard) => {
                format!("{} is someone else's. {add}", self.text(wildcard))
            }
            HostnameRefusal::Taken(holder) => format!(
                "namespace {} serves or routes it. Use another hostname, or have it removed there.",
                self.text(holder)
            ),
            HostnameRefusal::KeptFor(keeper) => self.kept_for(keeper),
            HostnameRefusal::NamespaceFull(limit) => namespace_full(*limit),
            HostnameRefusal::Repeated(listener) => format!(
                "listener {} has it on that port, and with two a data plane may serve neither. Attach routes to that one.",
                self.text(&listener.name)
            ),
            HostnameRefusal::LacksGuard(lost) => self.lost_guard(lost),
            HostnameRefusal::DetachesRoute(route) => format!(
                "{} gets those requests now, and would detach. Have it name this ListenerSet too.",
                self.route(route)
            ),
            HostnameRefusal::TakenByService(first) => format!(
                "Service {} has it. Use another hostname, or write one HTTPRoute for both.",
                self.name(first)
            ),
        }
    }
}
