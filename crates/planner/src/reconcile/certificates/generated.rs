//! The companion's own Certificates.
//!
//! Several Gateways may need one. Each adds and removes itself in `gateway-name`, and only the first
//! there changes the `spec`, so their workers never undo each other's writes. There is no owner
//! reference, since the garbage collector would not wait for a route that is being recreated.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::{
    config::CertificateTemplate,
    k8s::{
        CHALLENGE_PARENT, Certificate, Cluster, GATEWAY_NAME, Kind, LabelSelector, LookupError,
        Metadata, NAME, Named, OWNER_LABEL, ObjectName, PREFIX,
        annotation::{FOR_HOSTNAME, TEMPLATE_HASH},
        gateway_ref,
    },
    plan::Need,
    reconcile::edit::Edit,
};

/// One that is stored.
pub(super) struct GeneratedCertificate<'a> {
    pub certificate: &'a Certificate,
    metadata: Metadata,
    gateways: Vec<ObjectName>,
}

/// What the Certificates of one Gateway have in common.
#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    pub gateway: &'a ObjectName,
    /// `certificateSelector`, which must not hide them from the policy.
    pub selector: Option<&'a LabelSelector>,
}

impl<'a> GeneratedCertificate<'a> {
    /// Those among `certificates`, which are in order of name.
    pub fn list(
        certificates: &'a [Certificate],
        cluster: &dyn Cluster,
    ) -> Result<BTreeMap<ObjectName, Self>, LookupError> {
        let read = |Named { metadata }| {
            let certificate = Certificate::find(certificates, &metadata.id())
                .filter(|it| it.written_for.is_some())?;
            Some((metadata.id(), Self { certificate, metadata, gateways: certificate.gateways() }))
        };
        let marked = Kind::CERTIFICATE.list_where(cluster, &[], &|it| it.contains(FOR_HOSTNAME))?;
        Ok(marked.into_iter().filter_map(read).collect())
    }

    pub fn names(&self, gateway: &ObjectName) -> bool {
        self.gateways.contains(gateway)
    }

    /// Takes `gateway` out of it, or deletes it if that was the last.
    pub fn release(&self, gateway: &ObjectName) -> Edit {
        let others: Vec<_> = self.gateways.iter().filter(|it| *it != gateway).collect();
        if others.is_empty() {
            return Edit::deletion(Kind::CERTIFICATE, &self.metadata);
        }
        self.naming(&others)
    }

    fn naming(&self, gateways: &[&ObjectName]) -> Edit {
        let annotations =
            json!({ ours(GATEWAY_NAME): gateway_ref::text(gateways.iter().copied()) });
        let json = json!({ "metadata": { "annotations": annotations } });
        Edit::new(Kind::CERTIFICATE, self.metadata.id(), Some(&self.metadata), json)
    }
}

impl<'a> Writer<'a> {
    /// The edit that `need` is due, given the Certificate that is `stored` for it.
    pub fn ensure(self, need: &Need, stored: Option<&GeneratedCertificate>) -> Option<Edit> {
        let mut gateways: Vec<_> = stored.iter().flat_map(|it| &it.gateways).collect();
        if !gateways.contains(&self.gateway) {
            gateways.push(self.gateway);
        }
        let template = need.template.filter(|_| gateways.first() == Some(&self.gateway));
        let Some((_, template)) = template else {
            return stored.filter(|it| !it.names(self.gateway)).map(|it| it.naming(&gateways));
        };
        let json = self.manifest(need, template, &gateways);
        let edit =
            Edit::new(Kind::CERTIFICATE, need.id.clone(), stored.map(|it| &it.metadata), json);
        // The hash in the annotations stands for the rest of the `spec`.
        let is_done = stored.is_some_and(|it| {
            edit.is_done_in_metadata(&it.metadata)
                && it.certificate.hostnames().iter().eq([need.hostname])
        });
        (!is_done).then_some(edit)
    }

    fn manifest(
        self,
        need: &Need,
        template: &CertificateTemplate,
        gateways: &[&ObjectName],
    ) -> Value {
        let mut labels = self.labels();
        labels.insert(OWNER_LABEL, Some(NAME.into()));
        let mut spec = template.spec.as_object().cloned().unwrap_or_default();
        spec.insert("dnsNames".into(), json!([need.hostname.as_str()]));
        spec.insert("secretName".into(), need.secret.name().into());
        spec.insert("commonName".into(), template.common_name(need.hostname).into());
        let mut annotations = challenge_parent(Some(self.gateway));
        annotations.extend([
            (ours(GATEWAY_NAME), Some(gateway_ref::text(gateways.iter().copied()))),
            (ours(FOR_HOSTNAME), Some(need.hostname.as_str().into())),
            (ours(TEMPLATE_HASH), Some(Need::hash(template))),
        ]);
        json!({ "metadata": { "labels": labels, "annotations": annotations }, "spec": spec })
    }

    /// Those that `certificateSelector` wants, as a merge patch.
    pub fn labels(self) -> BTreeMap<&'a str, Option<String>> {
        let selected = self.selector.into_iter().flat_map(LabelSelector::labels_to_match);
        selected.collect()
    }
}

pub(super) fn ours(annotation: &str) -> String {
    format!("{PREFIX}{annotation}")
}

/// The annotations with which cert-manager attaches the route of an HTTP-01 challenge to `gateway`, so that
/// one issuer serves every Gateway. With none, the merge patch that removes them.
pub(super) fn challenge_parent(gateway: Option<&ObjectName>) -> BTreeMap<String, Option<String>> {
    let values = [
        ("kind", gateway.map(|_| Kind::GATEWAY.name)),
        ("name", gateway.map(ObjectName::name)),
        ("namespace", gateway.map(ObjectName::namespace)),
    ];
    values.map(|(key, value)| (format!("{CHALLENGE_PARENT}{key}"), value.map(String::from))).into()
}
