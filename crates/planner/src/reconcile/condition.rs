//! The one entry of a Certificate's `status.conditions` that is the companion's.

use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{lifetime::Lifetime, verdict::Verdict};
use crate::{
    diagnostic::{CertificateError, Finding},
    k8s::{Kind, Metadata, ObjectName, SERVED, gateway_ref, lenient},
};

/// What decides the next write of one Certificate's condition, besides the verdicts.
#[derive(Debug, PartialEq, Eq)]
pub struct CertificateStatus {
    uid: Option<String>,
    generation: Option<i64>,
    version: Option<String>,
    gateways: Vec<ObjectName>,
    stored: Option<Served>,
    /// `None` until it has been issued. No plan reads this either.
    pub lifetime: Option<Lifetime>,
}

#[derive(Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct Served {
    r#type: String,
    status: String,
    reason: String,
    message: String,
    observed_generation: Option<i64>,
    last_transition_time: String,
}

impl CertificateStatus {
    /// Takes the condition out of `certificate`, where no plan reads it. `None` if it is being deleted,
    /// or neither has the condition nor is to get it.
    pub fn take(certificate: &mut Value) -> Option<Self> {
        let conditions =
            certificate.pointer_mut("/status/conditions").and_then(Value::as_array_mut);
        let is_ours = |it: &mut Value| it.get("type").is_some_and(|it| it == SERVED);
        let stored = conditions.and_then(|all| all.extract_if(.., is_ours).next());
        let lifetime = certificate.get("status").and_then(Lifetime::of);
        let metadata = Metadata::of(certificate);
        let gateways = gateway_ref::all(&metadata.annotations, &metadata.namespace);
        (!metadata.is_terminating() && (stored.is_some() || !gateways.is_empty())).then(|| Self {
            uid: metadata.uid,
            generation: metadata.generation,
            version: metadata.resource_version,
            gateways,
            lifetime,
            stored: stored.as_ref().map(lenient::parse),
        })
    }

    /// The server-side apply that the Certificate `id` is due `now`, if any. It has that one entry,
    /// or none to remove it, and fails if the Certificate has changed since.
    ///
    /// A Gateway that does not exist may get no pass, and then it `is_ignored`.
    pub fn apply(
        &self,
        id: &ObjectName,
        is_ignored: impl Fn(&ObjectName) -> bool,
        verdict_of: impl Fn(&ObjectName) -> Option<Verdict>,
        now: SystemTime,
    ) -> Option<Value> {
        let mut verdicts = Vec::new();
        for gateway in &self.gateways {
            // Without one for this version, that Gateway's next pass brings it.
            let is_current =
                |it: &Verdict| (&it.uid, it.generation) == (&self.uid, self.generation);
            let verdict = if is_ignored(gateway) {
                self.not_found(id, gateway)
            } else {
                verdict_of(gateway).filter(is_current)?
            };
            if verdict.is_served != Some(true) {
                verdicts = vec![verdict];
                break;
            }
            verdicts.push(verdict);
        }
        let wanted = self.condition(&verdicts, now);
        (wanted != self.stored).then(|| {
            json!({
                "apiVersion": Kind::CERTIFICATE.api_version(),
                "kind": Kind::CERTIFICATE.name,
                "metadata": {
                    "namespace": id.namespace(), "name": id.name(), "resourceVersion": self.version,
                },
                "status": { "conditions": Vec::from_iter(wanted) },
            })
        })
    }

    fn not_found(&self, id: &ObjectName, gateway: &ObjectName) -> Verdict {
        let finding = Finding::of_certificate(id, CertificateError::GatewayNotFound);
        let (reason, message) = (finding.reason(), finding.note(gateway));
        Verdict {
            uid: self.uid.clone(),
            generation: self.generation,
            is_served: Some(false),
            reason,
            message,
            has_listener: false,
        }
    }

    /// `verdicts` all have one reason.
    fn condition(&self, verdicts: &[Verdict], now: SystemTime) -> Option<Served> {
        let first = verdicts.first()?;
        let status = first.is_served.map_or("Unknown", |it| if it { "True" } else { "False" });
        let messages: Vec<_> = verdicts.iter().map(|it| it.message.as_str()).collect();
        let since = match self.stored.as_ref().filter(|it| it.status == status) {
            Some(stored) => stored.last_transition_time.clone(),
            None => format!("{:.0}", Timestamp::try_from(now).unwrap_or_default()),
        };
        Some(Served {
            r#type: SERVED.into(),
            status: status.into(),
            reason: first.reason.into(),
            message: messages.join(" "),
            observed_generation: self.generation,
            last_transition_time: since,
        })
    }
}
