//! What a person is told of the manifests before the answer: a few lines, or with `-v` everything.

use std::path::Path;

use gateway_cert_manifests::{Found, Reading, kustomization_of, text};

use super::Source;
use crate::terminal::{counted, note};

/// Those whose namespace decides a plan.
const PLACED: [&str; 6] =
    ["Gateway", "ListenerSet", "Certificate", "HTTPRoute", "GRPCRoute", "TLSRoute"];

pub fn print(reading: &Reading, source: &Source) {
    let Reading { ignored, skipped, replaced, templates, variables, .. } = reading;
    if source.verbose {
        skipped.iter().chain(templates).chain(replaced).chain(variables).for_each(note);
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
        ];
        let parts = counts.iter().filter(|(count, ..)| *count > 0);
        let parts: Vec<_> = parts
            .map(|(count, verb, one, many)| format!("{verb} {}", counted(*count, one, many)))
            .collect();
        if !parts.is_empty() {
            note(format!("{}. -v lists each", parts.join("; ")));
        }
        if let [first, others @ ..] = variables.as_slice() {
            let more = (!others.is_empty()).then(|| format!(". -v lists {} more", others.len()));
            note(format!("{first}{}", more.unwrap_or_default()));
        }
    }
    if source.namespace.is_none() {
        print_assumed(&reading.objects, source.verbose);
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
        let way_out = match kustomization_of(file).map(Path::display) {
            Some(folder) => {
                format!(
                    "Its folder has a kustomization, which may set another: render that with -k {folder}, or give one with -n"
                )
            }
            None => "Give another with -n".into(),
        };
        note(format!(
            "assumed the namespace {namespace} for {kind} {name}{}. {way_out}",
            others.unwrap_or_default()
        ));
    }
}
