//! What a person is told of the manifests before the answer: a few lines, or with `-v` everything.

use gateway_cert_manifests::{Found, Gap, GapCause, Reading, kustomization_of, text};

use super::Source;
use crate::terminal::{counted, note};

/// Those whose namespace decides a plan.
const PLACED: [&str; 6] =
    ["Gateway", "ListenerSet", "Certificate", "HTTPRoute", "GRPCRoute", "TLSRoute"];

pub fn print(reading: &Reading, source: &Source) {
    let Reading { ignored, skipped, replaced, templates, variables, unlisted, .. } = reading;
    if source.verbose {
        skipped
            .iter()
            .chain(templates)
            .chain(replaced)
            .chain(unlisted)
            .chain(variables)
            .for_each(note);
        print_ignored(reading);
    } else {
        let counts = [
            (
                skipped.len(),
                "skipped",
                "file or object that holds nothing to plan from",
                "files or objects that hold nothing to plan from",
            ),
            (
                templates.len(),
                "skipped",
                "template that must be rendered first",
                "templates that must be rendered first",
            ),
            (ignored.len(), "ignored", "other kind", "other kinds"),
            (
                replaced.len(),
                "took the later of",
                "object that is written twice",
                "objects that are written twice",
            ),
            (
                unlisted.len(),
                "read",
                "file that no kustomization lists",
                "files that no kustomization lists",
            ),
        ];
        let parts = counts.iter().filter(|(count, ..)| *count > 0);
        let parts: Vec<_> = parts
            .map(|(count, verb, one, many)| format!("{verb} {}", counted(*count, one, many)))
            .collect();
        if !parts.is_empty() {
            note(format!("{}. -v lists each", parts.join("; ")));
        }
        if let Some(first) = variables.first() {
            let more =
                (variables.len() > 1).then(|| format!(". -v lists {} more", variables.len() - 1));
            note(format!("{first}{}", more.unwrap_or_default()));
        }
    }
    print_unrendered(reading, source.verbose);
    if source.namespace.is_none() {
        print_assumed(&reading.objects, source.verbose);
    }
}

/// Templates, variables and objects that are written twice have notes of their own.
pub fn print_unrendered(reading: &Reading, is_verbose: bool) {
    let causes = [
        (GapCause::Chart, "chart", "charts", "helm template"),
        (GapCause::Patch, "patched object", "patched objects", "kubectl kustomize"),
        (
            GapCause::Outside,
            "path outside the files",
            "paths outside the files",
            "kubectl kustomize or flux build",
        ),
    ];
    let mut parts = Vec::new();
    for (cause, one, many, tool) in causes {
        let is_counted =
            |gap: &&Gap| gap.cause == cause && (cause != GapCause::Patch || gap.object.is_some());
        let gaps: Vec<_> = reading.gaps.iter().filter(is_counted).collect();
        if is_verbose {
            gaps.iter().map(|gap| &gap.sentence).for_each(note);
        } else if !gaps.is_empty() {
            parts.push(format!("{} ({tool} does)", counted(gaps.len(), one, many)));
        }
    }
    if !parts.is_empty() {
        note(format!("did not render {}. -v lists each", parts.join(", ")));
    }
}

pub fn print_ignored(reading: &Reading) {
    if !reading.ignored.is_empty() {
        note(format!("ignored {}", Vec::from_iter(reading.ignored.clone()).join(", ")));
    }
}

/// The objects come in order of type, so a Gateway is named before any other.
fn print_assumed(objects: &[Found], is_verbose: bool) {
    let is_placed = |it: &&Found| PLACED.contains(&text(&it.object, "/kind"));
    let assumed: Vec<_> =
        objects.iter().filter(|it| it.has_assumed_namespace).filter(is_placed).collect();
    for Found { object, file, .. } in assumed.iter().take(if is_verbose { usize::MAX } else { 1 }) {
        let [kind, name, namespace] =
            ["/kind", "/metadata/name", "/metadata/namespace"].map(|it| text(object, it));
        let others = if is_verbose { 0 } else { assumed.len() - 1 };
        let others = (others > 0)
            .then(|| format!(" and {}", counted(others, "other object", "other objects")));
        let way_out = if kustomization_of(file).is_some() {
            "No kustomization among the files gives it one: name the repository's root with -f, or give one with -n"
        } else {
            "Give another with -n"
        };
        note(format!(
            "assumed the namespace {namespace} for {kind} {name}{}. {way_out}",
            others.unwrap_or_default()
        ));
    }
}
