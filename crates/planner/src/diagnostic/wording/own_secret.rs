//! The words for a route that names a Secret of its own.

use super::text::Wording;
use crate::{
    diagnostic::claim::OwnSecretFault,
    k8s::{ALLOWED_ISSUERS, MAX_LABEL, ObjectName, PREFIX, SECRET_LABEL},
};

const USE_AN_ISSUER: &str = "Name an issuer in place of the label.";

impl Wording {
    pub(super) fn own_secret_fault(self, secret: &ObjectName, fault: &OwnSecretFault) -> String {
        let name = self.text(secret.name());
        match fault {
            OwnSecretFault::BadName => format!(
                "its label {SECRET_LABEL} is {}. Use a Secret's name of up to {MAX_LABEL} of a-z, 0-9, dashes and dots.",
                self.quoted(secret.name())
            ),
            OwnSecretFault::NotAllowed => format!(
                "it may not bring its own Secret. Name an issuer, or have Secret/{name} added to the Gateway's {PREFIX}{ALLOWED_ISSUERS}."
            ),
            OwnSecretFault::PickedByContents => format!(
                "this data plane serves every name inside a Secret, so a tenant cannot bring one. {USE_AN_ISSUER}"
            ),
            OwnSecretFault::SharedLayout => format!(
                "the layout shared serves every name inside a Secret, so a tenant cannot bring one. {USE_AN_ISSUER}"
            ),
            OwnSecretFault::CannotBeChecked => format!(
                "on this data plane a route's own Secret cannot be checked safely. {USE_AN_ISSUER}"
            ),
            OwnSecretFault::Unchecked => format!(
                "the data plane has yet to accept Secret {name}. If that lasts, check that the companion runs and the Gateway has a free slot."
            ),
            OwnSecretFault::Unusable(condition) => format!(
                "create Secret {name} with the type kubernetes.io/tls, or correct it. The data plane reports {}",
                self.text(condition)
            ),
        }
    }

    pub(super) fn secret_as_annotation(self, name: &str) -> String {
        let fix = if name.trim().len() > MAX_LABEL {
            format!(
                "A label's value has at most {MAX_LABEL} characters, so copy the Secret to a shorter name, and put that in"
            )
        } else {
            "Move it to".into()
        };
        format!(
            "the annotation {SECRET_LABEL}: {} has no effect. {fix} metadata.labels.",
            self.quoted(name)
        )
    }
}
