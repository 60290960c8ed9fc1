//! The Certificates that cert-manager wrote for Ingresses, and that routes are served with.
//!
//! The companion takes one over by removing its owner reference. The garbage collector then leaves it when
//! the Ingress is deleted, and cert-manager no longer changes or deletes it when the Ingress is edited. It
//! gives one back by restoring that reference, so it need not know whether the Ingress still exists.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::generated::{Writer, challenge_parent, ours};
use crate::{
    config::CertificateTemplate,
    k8s::{
        Certificate, Cluster, GATEWAY_NAME, Hostname, ISSUER, IssuerRef, Kind, LookupError,
        ObjectName, OwnerReference, Stored,
        annotation::{FROM_INGRESS, TEMPLATE_HASH},
        gateway_ref,
    },
    plan::Need,
    reconcile::edit::Edit,
};

const FIELDS: &[&str] = &["spec.commonName", "spec.issuerRef", "spec.literalSubject"];
/// cert-manager copies the labels of the Ingress. Argo CD prunes an object that has one of these and no owner.
const TRACKING_LABELS: [&str; 2] = ["app.kubernetes.io/instance", "argocd.argoproj.io/instance"];

/// One that is stored, whether or not it is taken over.
pub(super) struct IngressCertificate<'a> {
    pub certificate: &'a Certificate,
    stored: Stored,
    record: Record,
}

/// The value of the annotation `from-ingress`.
#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Record {
    owner: OwnerReference,
    /// Each Gateway whose routes need it, with whether it named that Gateway before.
    kept_for: BTreeMap<String, bool>,
}

/// Whether cert-manager wrote the Certificate in `json` for an Ingress, so that the companion may edit it.
pub fn is_from_ingress(json: &str) -> bool {
    json.contains(Kind::INGRESS.name)
        && Certificate::from_text(json).is_some_and(|it| it.is_from_ingress)
}

impl<'a> IngressCertificate<'a> {
    /// Those among `certificates`, which are in order of name.
    pub fn list(
        certificates: &'a [Certificate],
        cluster: &dyn Cluster,
    ) -> Result<BTreeMap<ObjectName, Self>, LookupError> {
        let read = |stored: Stored| {
            let certificate = Certificate::find(certificates, &stored.metadata.id())
                .filter(|it| it.is_from_ingress)?;
            let owner = stored
                .metadata
                .owner_references
                .iter()
                .flatten()
                .find(|it| it.is_controlling_ingress());
            let record = match owner {
                // To restore `blockOwnerDeletion` would need a right on the Ingress.
                Some(owner) => Record {
                    owner: OwnerReference { block_owner_deletion: None, ..owner.clone() },
                    kept_for: BTreeMap::new(),
                },
                None => {
                    serde_json::from_str(stored.metadata.annotations.ours(FROM_INGRESS)?).ok()?
                }
            };
            Some((certificate.id.clone(), Self { certificate, stored, record }))
        };
        let listed =
            Kind::CERTIFICATE.list_where(cluster, FIELDS, &|it| it.contains(Kind::INGRESS.name))?;
        Ok(listed.into_iter().filter_map(read).collect())
    }

    /// Whether every name in it is among its `dnsNames`. Traefik also picks a certificate by its common name.
    pub fn has_only_dns_names(&self) -> bool {
        let is_listed = |name: &str| {
            name.parse().is_ok_and(|name| self.certificate.hostnames().contains(&name))
        };
        self.text("/literalSubject").is_none() && self.text("/commonName").is_none_or(is_listed)
    }

    pub fn is_kept_for(&self, gateway: &ObjectName) -> bool {
        self.record.kept_for.contains_key(gateway.as_str())
    }

    /// The edit that keeps it for the Gateway of `writer`. `needs` are those that it meets.
    pub fn keep(&self, writer: Writer, needs: &[&Need]) -> Option<Edit> {
        let (mut gateways, mut record) = (self.certificate.gateways(), self.record.clone());
        let was_named = gateways.contains(writer.gateway);
        record.kept_for.entry(writer.gateway.as_str().into()).or_insert(was_named);
        gateways.extend((!was_named).then(|| writer.gateway.clone()));
        let first = gateways.iter().find(|it| record.kept_for.contains_key(it.as_str()));

        let mut labels = writer.labels();
        for label in TRACKING_LABELS {
            labels.entry(label).or_default();
        }
        let mut annotations = challenge_parent(first);
        annotations.insert(ours(GATEWAY_NAME), Some(gateway_ref::text(&gateways)));
        annotations.insert(ours(FROM_INGRESS), serde_json::to_string(&record).ok());
        // As for a generated one, only its first Gateway changes the `spec`, and the stored template stays
        // while any route asks for it.
        let stored_hash = self.stored.metadata.annotations.ours(TEMPLATE_HASH);
        let templates = needs
            .iter()
            .filter(|_| first == Some(writer.gateway))
            .filter_map(|need| Some((need.template?.1, need.hostname)));
        let template =
            templates.min_by_key(|(template, _)| stored_hash != Some(&Need::hash(template)));
        annotations.extend(
            template.map(|(template, _)| (ours(TEMPLATE_HASH), Some(Need::hash(template)))),
        );
        let spec = template
            .map(|(template, hostname)| self.changes(template, hostname))
            .unwrap_or_default();

        let metadata = json!({ "labels": labels, "annotations": annotations, "ownerReferences": self.other_owners() });
        let edit = self.edit(json!({ "metadata": metadata, "spec": spec }));
        (!edit.is_done_in_metadata(&self.stored.metadata)).then_some(edit)
    }

    /// Ends that for `gateway`. After the last, it belongs to its Ingress again, or is deleted if that has gone.
    pub fn release(&self, gateway: &ObjectName) -> Edit {
        let (mut gateways, mut record) = (self.certificate.gateways(), self.record.clone());
        if record.kept_for.remove(gateway.as_str()) == Some(false) {
            gateways.retain(|named| named != gateway);
        }
        let (mut annotations, mut owners) = (BTreeMap::new(), self.other_owners());
        if record.kept_for.is_empty() {
            annotations = challenge_parent(None);
            annotations.extend([FROM_INGRESS, TEMPLATE_HASH].map(|name| (ours(name), None)));
            owners.push(&record.owner);
        } else {
            annotations.insert(ours(FROM_INGRESS), serde_json::to_string(&record).ok());
        }
        annotations.insert(
            ours(GATEWAY_NAME),
            (!gateways.is_empty()).then(|| gateway_ref::text(&gateways)),
        );
        self.edit(json!({ "metadata": { "annotations": annotations, "ownerReferences": owners } }))
    }

    /// The fields of `spec` that `template` states. The others stay as the Ingress had them, since cert-manager
    /// would issue the certificate again for any change.
    fn changes(&self, template: &CertificateTemplate, hostname: &Hostname) -> Map<String, Value> {
        let mut spec = template.spec.as_object().cloned().unwrap_or_default();
        // cert-manager takes only one of the two.
        let states_renewal =
            spec.iter().any(|(key, value)| key.starts_with("renewBefore") && !value.is_null());
        spec.retain(|key, value| match key.as_str() {
            "issuerRef" => self.issuer().as_ref() != Some(&template.issuer),
            _ => !value.is_null() || (states_renewal && key.starts_with("renewBefore")),
        });
        let common_name = template.common_name(hostname).filter(|name| {
            self.text("/commonName").is_none()
                && self.certificate.hostnames().iter().any(|it| it.as_str() == *name)
        });
        spec.extend(common_name.map(|name| ("commonName".into(), name.into())));
        spec
    }

    fn issuer(&self) -> Option<IssuerRef> {
        let group = self.text("/issuerRef/group").unwrap_or(Kind::CERTIFICATE.group);
        IssuerRef::new(
            group,
            self.text("/issuerRef/kind").unwrap_or(ISSUER),
            self.text("/issuerRef/name")?,
        )
    }

    fn other_owners(&self) -> Vec<&OwnerReference> {
        let all = self.stored.metadata.owner_references.iter().flatten();
        all.filter(|owner| !owner.is_controlling_ingress()).collect()
    }

    fn text(&self, pointer: &str) -> Option<&str> {
        self.stored.spec.pointer(pointer)?.as_str().filter(|text| !text.is_empty())
    }

    fn edit(&self, json: Value) -> Edit {
        Edit::new(Kind::CERTIFICATE, self.certificate.id.clone(), Some(&self.stored.metadata), json)
    }
}
