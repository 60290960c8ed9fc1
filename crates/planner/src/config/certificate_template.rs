//! What cert-manager's annotations on a route or a Service ask for. They mean what they do on an
//! Ingress, and a value that cert-manager's webhook would refuse is refused here.

use std::{ops::RangeInclusive, time::Duration};

use serde_json::{Value, json};

use super::value;
use crate::k8s::{
    BadValue, CLUSTER_ISSUER, Hostname, ISSUER, IssuerRef, Kind, annotation::Annotations, duration,
    is_subdomain,
};

const PREFIX: &str = "cert-manager.io/";
/// Any other could add a name or a usage that nobody has consented to.
const PASSED_ON: [&str; 12] = [
    "cluster-issuer",
    "duration",
    "issuer",
    "issuer-group",
    "issuer-kind",
    "private-key-algorithm",
    "private-key-encoding",
    "private-key-rotation-policy",
    "private-key-size",
    "renew-before",
    "renew-before-percentage",
    "revision-history-limit",
];
pub(crate) const COMMON_NAME: &str = "common-name";
/// The most bytes that X.509 takes in a common name.
const MAX_COMMON_NAME: usize = 64;
const MIN_DURATION: Duration = Duration::from_hours(1);
const DEFAULT_DURATION: Duration = Duration::from_hours(90 * 24);
const MIN_RENEW_BEFORE: Duration = Duration::from_mins(5);

/// The `spec` of a Certificate, but for its names.
#[derive(Debug, PartialEq)]
pub(crate) struct CertificateTemplate {
    pub issuer: IssuerRef,
    /// A merge patch: a field that is not asked for is `null`.
    pub spec: Value,
    /// Each Certificate is to have its hostname as its common name.
    pub has_common_name: bool,
}

/// The name behind `cert-manager.io/` of an annotation that has a bad value, and that value.
pub(crate) type TemplateError = (&'static str, BadValue);

#[derive(Clone, Copy)]
struct Reader<'a> {
    annotations: &'a Annotations,
    /// Those that Certificates are asked for.
    hostnames: &'a [Hostname],
}

impl CertificateTemplate {
    /// `None` if `annotations` name no issuer, and so ask for no Certificate.
    pub fn read(
        annotations: &Annotations,
        hostnames: &[Hostname],
    ) -> Option<Result<Self, TemplateError>> {
        let reader = Reader { annotations, hostnames };
        let name = ["cluster-issuer", "issuer"].into_iter().find(|it| reader.text(it).is_some())?;
        Some(reader.template(name))
    }

    /// The names of cert-manager's annotations that are not passed on.
    pub fn ignored<'a>(
        annotations: &'a Annotations,
        hostnames: &[Hostname],
    ) -> impl Iterator<Item = &'a str> {
        let has_common_name = Reader { annotations, hostnames }.has_common_name();
        let is_passed_on =
            move |name: &str| PASSED_ON.contains(&name) || (name == COMMON_NAME && has_common_name);
        annotations.behind(PREFIX).map(|(name, _)| name).filter(move |name| !is_passed_on(name))
    }

    /// The common name of the Certificate for `hostname`.
    pub fn common_name<'a>(&self, hostname: &'a Hostname) -> Option<&'a str> {
        Some(hostname.as_str()).filter(|name| self.has_common_name && name.len() <= MAX_COMMON_NAME)
    }
}

impl<'a> Reader<'a> {
    fn template(
        self,
        issuer_annotation: &'static str,
    ) -> Result<CertificateTemplate, TemplateError> {
        let issuer = self.issuer(issuer_annotation)?;
        let (renew_before, percentage) = self.renewal()?;
        let spec = json!({
            "issuerRef": { "group": issuer.group, "kind": issuer.kind, "name": issuer.name },
            "duration": self.text("duration"),
            "renewBefore": renew_before,
            "renewBeforePercentage": percentage,
            "revisionHistoryLimit": self.number("revision-history-limit", 1..=u16::MAX)?,
            "privateKey": self.private_key()?,
        });
        Ok(CertificateTemplate { issuer, spec, has_common_name: self.has_common_name() })
    }

    /// Any name but one of its own hostnames could be a neighbour's.
    fn has_common_name(self) -> bool {
        let name = self.text(COMMON_NAME).and_then(|text| text.parse::<Hostname>().ok());
        name.is_some_and(|name| {
            name.as_str().len() <= MAX_COMMON_NAME && self.hostnames.contains(&name)
        })
    }

    fn issuer(self, annotation: &'static str) -> Result<IssuerRef, TemplateError> {
        let mut kind = self.text("issuer-kind").unwrap_or(ISSUER);
        if annotation == "cluster-issuer" {
            for other in ["issuer", "issuer-kind", "issuer-group"] {
                self.require(other, self.text(other).is_none(), "it or cluster-issuer, not both")?;
            }
            kind = CLUSTER_ISSUER;
        }
        let name = self.text(annotation).unwrap_or_default().to_ascii_lowercase();
        self.require(annotation, is_subdomain(&name), "the name of an issuer")?;
        let group = self.text("issuer-group").unwrap_or(Kind::CERTIFICATE.group);
        self.require("issuer-group", is_subdomain(&group.to_ascii_lowercase()), "an API group")?;
        let expected = "Issuer, ClusterIssuer, or a kind of the group in issuer-group";
        IssuerRef::new(group, kind, &name).ok_or_else(|| self.error("issuer-kind", expected))
    }

    /// `renewBefore` and `renewBeforePercentage`.
    fn renewal(self) -> Result<(Option<&'a str>, Option<u16>), TemplateError> {
        let lifetime = self.text("duration").map_or(Some(DEFAULT_DURATION), duration::parse);
        let lifetime = (lifetime.filter(|it| *it >= MIN_DURATION))
            .ok_or_else(|| self.error("duration", "hours or minutes from 1h up, such as 2160h"))?;
        let fits = |time: Duration| (MIN_RENEW_BEFORE..lifetime).contains(&time);

        let before = self.text("renew-before");
        let is_valid = before.is_none_or(|it| duration::parse(it).is_some_and(fits));
        self.require(
            "renew-before",
            is_valid,
            "5m or more, and less than the duration, such as 360h",
        )?;
        let name = "renew-before-percentage";
        let percentage = self.number(name, 1..=99)?;
        self.require(name, before.and(percentage).is_none(), "it or renew-before, not both")?;
        // cert-manager's webhook holds the rest of the duration to that minimum, not the share.
        let is_valid = percentage.is_none_or(|it| fits(lifetime * (100 - u32::from(it)) / 100));
        self.require(name, is_valid, "a share that leaves 5m or more of the duration")?;
        Ok((before, percentage))
    }

    fn private_key(self) -> Result<Value, TemplateError> {
        let algorithm = self.word("private-key-algorithm", &["RSA", "ECDSA", "Ed25519"])?;
        let name = "private-key-size";
        let size = match algorithm {
            Some("ECDSA") => {
                self.word(name, &["256", "384", "521"])?.and_then(|it| it.parse().ok())
            }
            Some("Ed25519") => None,
            _ => self.number(name, 2048..=8192)?,
        };
        let encoding = self.word("private-key-encoding", &["PKCS1", "PKCS8"])?;
        let rotation = self.word("private-key-rotation-policy", &["Never", "Always"])?;
        let is_stated = algorithm.or(encoding).or(rotation).is_some() || size.is_some();
        let key = json!({
            "algorithm": algorithm, "size": size, "encoding": encoding, "rotationPolicy": rotation,
        });
        Ok(if is_stated { key } else { Value::Null })
    }

    fn number(
        self,
        name: &'static str,
        range: RangeInclusive<u16>,
    ) -> Result<Option<u16>, TemplateError> {
        let number = self.text(name).map(|text| value::number(&text.into(), range));
        number.transpose().map_err(|bad| (name, bad))
    }

    /// The one of `words` that the annotation has in any letter case.
    fn word(
        self,
        name: &'static str,
        words: &[&'static str],
    ) -> Result<Option<&'static str>, TemplateError> {
        let words: Vec<_> = words.iter().map(|&word| (word, word)).collect();
        let word = self.text(name).map(|text| value::word(&text.into(), &words));
        word.transpose().map_err(|bad| (name, bad))
    }

    fn require(self, name: &'static str, holds: bool, expected: &str) -> Result<(), TemplateError> {
        if holds { Ok(()) } else { Err(self.error(name, expected)) }
    }

    fn error(self, name: &'static str, expected: &str) -> TemplateError {
        (name, BadValue::new(self.text(name).unwrap_or_default(), expected))
    }

    /// An empty one, as a template leaves it, counts as left out.
    fn text(self, name: &str) -> Option<&'a str> {
        self.annotations
            .get(&format!("{PREFIX}{name}"))
            .map(str::trim)
            .filter(|text| !text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `annotations` are `name=value`, with commas between them.
    fn read(annotations: &str) -> Option<Result<CertificateTemplate, TemplateError>> {
        let pairs = annotations.split(',').map(|it| it.split_once('=').unwrap());
        let map: Value = pairs.map(|(name, text)| (format!("{PREFIX}{name}"), text)).collect();
        CertificateTemplate::read(&serde_json::from_value(map).unwrap(), &[])
    }

    #[test]
    fn an_issuer_is_named_as_on_an_ingress() {
        for (annotations, issuer) in [
            ("cluster-issuer= Acme ,issuer=", "ClusterIssuer/acme"),
            ("issuer=ca", "Issuer/ca"),
            ("issuer=ca,issuer-kind=ClusterIssuer", "ClusterIssuer/ca"),
            ("issuer=ca,issuer-kind=Pca,issuer-group=example.com", "Pca.example.com/ca"),
        ] {
            assert_eq!(read(annotations).unwrap().unwrap().issuer.to_string(), issuer);
        }
        assert_eq!(read("issuer=,duration=2h"), None);
    }

    #[test]
    fn each_annotation_reaches_its_field() {
        let template = read(
            "issuer=ca,duration=48h,renew-before=1h30m,revision-history-limit=2,\
             private-key-algorithm=ecdsa,private-key-size=384,private-key-encoding=PKCS8,\
             private-key-rotation-policy=Never",
        );
        let spec = json!({
            "issuerRef": { "group": "cert-manager.io", "kind": "Issuer", "name": "ca" },
            "duration": "48h",
            "renewBefore": "1h30m",
            "renewBeforePercentage": null,
            "revisionHistoryLimit": 2,
            "privateKey": {
                "algorithm": "ECDSA", "size": 384, "encoding": "PKCS8", "rotationPolicy": "Never",
            },
        });
        assert_eq!(template.unwrap().unwrap().spec, spec);
    }

    #[test]
    fn what_cert_manager_would_refuse_is_refused_for_its_last_annotation() {
        for annotations in [
            "cluster-issuer=a,issuer=b",
            "cluster-issuer=a,issuer-kind=ClusterIssuer",
            "issuer=infra/ca",
            "issuer=a,issuer-kind=Pca",
            "issuer=a,issuer-group=not a group",
            "issuer=a,duration=90d",
            "issuer=a,duration=59m",
            "issuer=a,renew-before=2160h",
            "issuer=a,renew-before=4m",
            "issuer=a,renew-before=1h,renew-before-percentage=30",
            "issuer=a,duration=1h,renew-before-percentage=92",
            "issuer=a,revision-history-limit=0",
            "issuer=a,private-key-algorithm=DSA",
            "issuer=a,private-key-size=256",
            "issuer=a,private-key-algorithm=ECDSA,private-key-size=2048",
        ] {
            let (name, bad) = read(annotations).unwrap().unwrap_err();
            assert!(annotations.ends_with(&format!("{name}={}", bad.found)), "{annotations}");
        }
    }
}
