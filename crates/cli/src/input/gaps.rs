//! Tells the planner what the manifests are known to leave out.

use std::collections::BTreeSet;

use gateway_cert_manifests::{self as manifests, Found, GapCause, Reading, text};
use gateway_cert_planner::{Kind, NAME, ObjectName, explain::Gap};

use super::Source;

/// `unplaced` are the Gateways whose namespace a kustomization outside the files may set.
pub fn of(reading: &Reading, source: &Source, unplaced: &BTreeSet<String>) -> Vec<Gap> {
    let mut gaps: Vec<_> = reading.gaps.iter().map(|gap| unrendered(gap, source)).collect();
    let assumed =
        reading.objects.iter().filter(|it| it.has_assumed_namespace && source.namespace.is_none());
    for Found { object, file, .. } in assumed {
        let [kind, namespace, name] =
            ["/kind", "/metadata/namespace", "/metadata/name"].map(|it| text(object, it));
        let gap = |namespace| Gap {
            object: Some((kind.into(), ObjectName::new(namespace, name))),
            hostnames: BTreeSet::new(),
            is_open: false,
            sentence: format!(
                "{kind} {name} in {} names no namespace, and whatever deploys it may set one. Name the repository's root with -f, or give one with -n",
                file.display()
            ),
        };
        // Argo CD gives the Application's namespace to whatever has none.
        if reading.has_applications && kind != Kind::POLICY.name {
            gaps.push(gap(namespace));
        }
        if kind == Kind::GATEWAY.name
            && (reading.has_applications || unplaced.contains(&manifests::id(object)))
        {
            gaps.push(gap(""));
        }
    }
    gaps
}

fn unrendered(gap: &manifests::Gap, source: &Source) -> Gap {
    let object = gap.object.as_ref().and_then(|[kind, namespace, name]| {
        let holds_settings = kind == Kind::POLICY.name
            || (gap.cause == GapCause::Chart && (name.starts_with(NAME) || *name == source.policy));
        if holds_settings {
            return source
                .settings
                .is_none()
                .then(|| (Kind::POLICY.name.into(), ObjectName::new("", name)));
        }
        let namespace = if kind == Kind::NAMESPACE.name { "" } else { namespace };
        Some((kind.clone(), ObjectName::new(namespace, name)))
    });
    Gap {
        object,
        hostnames: gap.hostnames.clone(),
        is_open: gap.is_open,
        sentence: gap.sentence.clone(),
    }
}
