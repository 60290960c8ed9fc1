//! The sentence of each finding.

use super::text::{Wording, plural};
use crate::{
    diagnostic::{
        claim::CertificateError,
        finding::{DataPlaneFault, Finding, NotConvergedReason},
    },
    k8s::{
        DETACH_ROUTES, Hostname, Kind, LookupError, MANAGED_PREFIX, MAX_LISTENERS, ObjectName,
        PREFIX, RouteId, SHARED_NAME,
    },
};

impl Wording {
    #[expect(clippy::too_many_lines, reason = "one arm for each finding")]
    pub(super) fn finding(self, finding: &Finding) -> String {
        match finding {
            Finding::Unlisted { kind, error } => self.unlisted(*kind, error),
            Finding::GrantsUnlisted(error) => format!(
                "ReferenceGrants could not be listed, so a missing one goes unreported, and a hostname \
                 stays on the Secret that it has. Fix the cause: {}",
                self.lookup(error)
            ),
            Finding::RoutesUnlisted { kind, error } => format!(
                "{} could not be listed, so claims that may affect {} wait. \
                 Fix the cause and write the Gateway again: {}",
                plural(*kind),
                if Kind::listener_policies().any(|it| it == *kind) { "one" } else { "a route" },
                self.lookup(error)
            ),
            Finding::Forbidden { kind, error } => format!(
                "{} may not be listed, so this goes on as if there were none. Allow it: {}",
                plural(*kind),
                self.lookup(error)
            ),
            Finding::Unchecked { kind, error } => format!(
                "{} could not be listed, so a check was skipped. Fix the cause: {}",
                plural(*kind),
                self.lookup(error)
            ),
            Finding::ListenerMoved { listener, to, set } => format!(
                "{} was removed: the layout puts that in listener {}{}. Attach its routes there.",
                self.listener(listener),
                self.text(to),
                set.as_ref()
                    .map(|set| format!(" of ListenerSet {}", self.name(set)))
                    .unwrap_or_default()
            ),
            Finding::SecretRemoved { secret } => format!(
                "Secret {} was removed from listener {SHARED_NAME}: no accepted claim keeps it there. \
                 Restore its Certificate, if that was not meant.",
                self.name(secret)
            ),
            Finding::ListenerRemoved { listener, displaced_by: None } => format!(
                "{} was removed: no accepted claim backs it. Restore its Certificate, \
                 or write it with a name that does not start with {MANAGED_PREFIX}.",
                self.listener(listener)
            ),
            Finding::ListenerRemoved { listener, displaced_by: Some(manual) } => format!(
                "{} was removed: manual listener {} takes its place. Remove that one to get it back.",
                self.listener(listener),
                self.text(manual)
            ),
            Finding::LastListener { listener } => format!(
                "{} stays with no accepted claim, since a Gateway needs one listener. \
                 Add another, or delete the Gateway.",
                self.listener(listener)
            ),
            Finding::InGracePeriod { secret, hostname: Some(hostname), seconds } => format!(
                "no Certificate claims {} any more. It stays on Secret {} until the companion releases it, \
                 after {seconds} s. Restore its Certificate to keep it.",
                self.text(hostname.as_str()),
                self.name(secret)
            ),
            Finding::InGracePeriod { secret, hostname: None, seconds } => format!(
                "no Certificate has Secret {} any more. It stays in {SHARED_NAME} until the companion \
                 releases it, after {seconds} s. Restore its Certificate to keep it.",
                self.name(secret)
            ),
            Finding::AwaitsSuccessor { secret, certificate } => format!(
                "no Certificate has Secret {} any more. It stays in {SHARED_NAME} until {}, \
                 which may replace it, is Ready and has its grant. Fix or delete that one.",
                self.name(secret),
                self.claimant(certificate)
            ),
            Finding::AwaitsRestore { certificate, hostname, seconds } => format!(
                "{} gets its listener for {} once the Gateway is {seconds} s old, \
                 since a restore may still bring the ListenerSet of an earlier holder.",
                self.claimant(certificate),
                self.text(hostname.as_str())
            ),
            Finding::UnknownAnnotation { annotation } => format!(
                "{PREFIX}{} is not an option of a Gateway and is ignored. Correct or remove it.",
                self.text(annotation)
            ),
            Finding::BadConfirmation(bad) => {
                format!("{PREFIX}{DETACH_ROUTES} confirms nothing while it {}", self.bad_value(bad))
            }
            Finding::RouteDetached(route) => format!(
                "{}. Attach the route to another listener, or undo the change.",
                self.detached(route)
            ),
            Finding::RoutesProtected { first, others, confirmation } => format!(
                "{}{}. Move the routes first, or confirm with the annotation {PREFIX}{DETACH_ROUTES}={}.",
                self.detached(first),
                if *others > 0 { format!(", and detaches {others} more") } else { String::new() },
                self.text(confirmation)
            ),
            Finding::RoutesUnchecked { kind, error } => format!(
                "this write may detach routes, and {} could not be listed. Confirm it with {PREFIX}{DETACH_ROUTES}, or fix the cause: {}",
                plural(*kind),
                self.lookup(error)
            ),
            Finding::GuardDetached { hostname, lost } if lost.from == lost.to => {
                let (guard, fix) = self.guard_and_fix(lost);
                let hostname = self.text(hostname.as_str());
                format!("this write takes {guard} from {hostname}. The Gateway's owner can {fix}.")
            }
            Finding::GuardDetached { hostname, lost } => format!(
                "this write moves {} to another listener, and {}",
                self.text(hostname.as_str()),
                self.lost_guard(lost)
            ),
            Finding::AwaitsRemoval { certificate, hostname, set } => format!(
                "{} gets its listener for {} once the companion has taken that out of ListenerSet {}.",
                self.claimant(certificate),
                self.text(hostname.as_str()),
                self.name(set)
            ),
            Finding::EditUndone(listener) => format!(
                "listener {} is managed, so the edit to it was undone. Change its Certificate or the \
                 Gateway's options, or write it with a name that does not start with {MANAGED_PREFIX}.",
                self.text(listener)
            ),
            Finding::SetPortConflict { set, listener, port } => format!(
                "listener {} of ListenerSet {} takes port {port} without TLS, and cannot work beside \
                 the HTTPS listeners. Move it, or set {PREFIX}port.",
                self.text(listener),
                self.name(set)
            ),
            Finding::CertificateError { certificate, error: CertificateError::GatewayNotFound }
                if let Some(route) = RouteId::of_claimant(certificate) =>
            {
                format!(
                    "{} names a Gateway that does not exist. Create it, or correct its parentRefs.",
                    self.route(&route)
                )
            }
            Finding::CertificateError { certificate, error } => {
                format!("{} {}", self.claimant(certificate), self.certificate_error(error))
            }
            Finding::Refused { certificate, hostname, refusal } => format!(
                "{} gets no listener for {}: {}",
                self.claimant(certificate),
                self.text(hostname.as_str()),
                self.refusal(refusal, certificate)
            ),
            Finding::ServedWithWarning { certificate, hostname, warning } => format!(
                "{} has a listener for {}, but {}",
                self.claimant(certificate),
                self.text(hostname.as_str()),
                self.claim_warning(warning, certificate)
            ),
            Finding::More { counts } => {
                let total: usize = counts.iter().map(|(_, count)| count).sum();
                let each: Vec<_> =
                    counts.iter().map(|(reason, n)| format!("{n} {reason}")).collect();
                format!(
                    "{total} not shown ({}). Fix those above and write the Gateway again.",
                    self.text(&each.join(", "))
                )
            }
            Finding::BadAnnotation { annotation, bad } => {
                format!("{PREFIX}{} {}", self.text(annotation), self.bad_value(bad))
            }
            Finding::NoRoom { manual, held } => format!(
                "{manual} manual listeners and {held} served hostnames make {}, and a Gateway holds \
                 {MAX_LISTENERS}. Remove manual listeners, or move Certificates to another Gateway first.",
                manual + held
            ),
            Finding::InvalidRequest { cause } => {
                format!("the Gateway cannot be read. Correct its manifest: {}", self.text(cause))
            }
            Finding::UnknownSetting { path, known } => {
                format!("{} is not a setting. Use one of {}.", self.quoted(path), known.join(", "))
            }
            Finding::BadSetting { path, bad } => {
                format!("{} {}", self.text(path), self.bad_value(bad))
            }
            Finding::CheckFailed(failure) => self.check_failure(failure),
            Finding::Service { service, event } => self.service_event(service, event),
            Finding::Request { kind, id, event } => self.request_event(*kind, id, event),
            Finding::AllServed { certificate } => format!(
                "{} is issued, and has a listener for each of its hostnames.",
                self.claimant(certificate)
            ),
            Finding::NotStored { certificate, hostname } => format!(
                "{} is about to get its listener for {}.",
                self.claimant(certificate),
                self.text(hostname.as_str())
            ),
            Finding::NotReady { certificate, hostname } => format!(
                "{} is not Ready, so {} is not served yet. That condition and its Events say why.",
                self.claimant(certificate),
                self.text(hostname.as_str())
            ),
            Finding::DataPlane { hostname, listener, fault: DataPlaneFault::Unreported } => {
                format!(
                    "the Gateway's controller has not reported on {}, which is for {}. \
                 If that lasts, check that it runs and supports that kind.",
                    self.listener_id(listener),
                    self.text(hostname.as_str())
                )
            }
            Finding::DataPlane {
                hostname,
                listener,
                fault: DataPlaneFault::Reported { condition, .. },
            } => format!(
                "{} is on {}, for which the Gateway's controller reports {}",
                self.text(hostname.as_str()),
                self.listener_id(listener),
                self.text(condition)
            ),
            Finding::DataPlane { hostname, fault: DataPlaneFault::NoAddress, .. } => format!(
                "{} has its listener, and the Gateway has no address. If that lasts, check that its controller runs, and the Gateway's conditions.",
                self.text(hostname.as_str())
            ),
            Finding::RoutesRefused { hostname, route, condition } => format!(
                "the Gateway's controller has refused every route for {}. {} is {}",
                self.text(hostname.as_str()),
                self.route(route),
                self.text(condition)
            ),
            Finding::On { gateway, finding } => self.on(gateway, finding),
            Finding::Served { certificate, hostname, listener, .. }
                if listener.kind == Kind::LISTENER_SET =>
            {
                format!(
                    "{} has listener {} for {}, in ListenerSet {}. Routes name that as their parent.",
                    self.claimant(certificate),
                    self.text(&listener.name),
                    self.text(hostname.as_str()),
                    self.name(&listener.parent)
                )
            }
            Finding::Served { certificate, hostname, listener, secret } => format!(
                "{} has listener {} for {}, on Secret {}.",
                self.claimant(certificate),
                self.text(&listener.name),
                self.text(hostname.as_str()),
                self.text(secret.name())
            ),
            Finding::Released { certificate, hostname } => format!(
                "{} no longer has a claim on {}.",
                self.claimant(certificate),
                self.text(hostname.as_str())
            ),
            Finding::WriteFailed { kind, certificate, hostname, cause } => {
                self.failed(*kind, certificate, hostname, cause)
            }
            Finding::NotConverged(cause) => {
                format!(
                    "its listeners do not follow its Certificates: {}",
                    self.not_converged(cause)
                )
            }
            Finding::Converged => "its listeners follow its Certificates again.".into(),
        }
    }

    pub(super) fn on(self, gateway: &ObjectName, finding: &Finding) -> String {
        format!("Gateway {}: {}", self.name(gateway), self.finding(finding))
    }

    fn unlisted(self, kind: Kind, error: &LookupError) -> String {
        format!(
            "{} could not be listed, so managed listeners stay as they were. \
             Fix the cause and write the Gateway again: {}",
            plural(kind),
            self.lookup(error)
        )
    }

    fn failed(
        self,
        kind: Kind,
        certificate: &ObjectName,
        hostname: &Hostname,
        cause: &str,
    ) -> String {
        format!(
            "{} needs a {} for {}, which could not be written. \
             Fix the cause, and it is tried again: {}",
            self.claimant(certificate),
            kind.name,
            self.text(hostname.as_str()),
            self.text(cause)
        )
    }

    fn not_converged(self, cause: &NotConvergedReason) -> String {
        match cause {
            NotConvergedReason::PolicyNotFound(name) => format!(
                "there is no ClusterAdmissionPolicy {}. Install it, or give the companion its name with --policy.",
                self.text(name)
            ),
            NotConvergedReason::MonitorMode => {
                "the policy is in monitor mode. Set its mode to protect.".into()
            }
            NotConvergedReason::ConfigMapUnusable { id, cause } => format!(
                "ConfigMap {} gives no settings. Apply the chart or the overlay again: {}",
                self.name(id),
                self.text(cause)
            ),
            NotConvergedReason::Invalid(finding) => format!("{}: {}", finding.reason(), self.finding(finding)),
            NotConvergedReason::NudgeFailed(cause) => format!(
                "it cannot be written. Fix the cause, and it is tried again: {}",
                self.text(cause)
            ),
            NotConvergedReason::NudgeTimedOut => {
                "a write timed out, as each does while the policy server lacks its RBAC. Each such \
                 write costs that server a thread, so the pauses between them keep doubling. \
                 Fix the cause, and restart the companion to try again at once."
                    .into()
            }
            NotConvergedReason::RouteNotAttached(route) => format!(
                "a write of {} does not attach it. Check that the policy for routes is active with \
                 attachRoutes, and that its selectors cover the route. The companion's log has any error.",
                self.route(route)
            ),
            NotConvergedReason::NudgeIgnored => {
                "a write does not bring them. Check that the policy is active with its current \
                 settings, and that its selectors cover this Gateway. If so, the policy server's cache \
                 is stale, as it can be after an outage of the API server: restart the policy server."
                    .into()
            }
        }
    }
}
