//! Explanations for people.

use anyhow::Result;
use gateway_cert_planner::explain::{Edge, Explanation, Kubectl, LinkState};

use crate::terminal::{BOLD, GREEN, PLAIN, Page, RED, YELLOW};

pub fn page(
    explanations: &[Explanation],
    shell: impl Fn(&Kubectl) -> Result<String>,
) -> Result<Page> {
    let mut page = Page::default();
    for explanation in explanations {
        page.gap();
        page.line(BOLD, heading(explanation));
        for link in &explanation.links {
            let (style, state) = match link.state {
                LinkState::Sound => (GREEN, "ok"),
                LinkState::Unknown => (YELLOW, "?"),
                LinkState::Broken => (RED, "broken"),
            };
            page.line(style, format!("  {state:7}{:12}{}", link.step.name(), link.sentence));
        }
        let Edge { addresses, record, rule, login, unpublished } = &explanation.edge;
        let is_reached = explanation.server.is_some() || record.is_some();
        let addresses = &(is_reached && !addresses.is_empty()).then(|| addresses.join(", "));
        for (label, value) in
            [("addresses", addresses), ("record", record), ("tunnel rule", rule), ("login", login)]
        {
            if let Some(value) = value {
                page.line(PLAIN, format!("  {label:19}{value}"));
            }
        }
        let unpublished = unpublished.as_ref().map(|cause| format!("It is not published: {cause}"));
        for warning in unpublished.iter().chain(&explanation.warnings) {
            page.line(YELLOW, format!("  {:19}{warning}", "warning"));
        }
        for rival in &explanation.rivals {
            page.line(PLAIN, format!("  {:19}{rival}", "also wanted"));
        }
        // With no indent, so that a here-document can be pasted.
        if let Some(fix) = explanation.broken().and_then(|link| link.fix.as_ref()) {
            page.line(BOLD, "To fix it, if it should be served:");
            shell(fix)?.lines().for_each(|line| page.line(PLAIN, line));
        }
    }
    Ok(page)
}

fn heading(explanation: &Explanation) -> String {
    let Explanation { hostname, gateway, server, is_partial, .. } = explanation;
    let server = match server {
        Some((listener, Some(secret))) => {
            format!("listener {listener}, Secret {}", secret.as_str())
        }
        Some((listener, None)) => format!("listener {listener}"),
        None if *is_partial => "its listener cannot be seen".into(),
        None => "no listener".into(),
    };
    match (hostname, gateway) {
        (Some(hostname), Some(gateway)) => {
            format!("{} on Gateway {}: {server}", hostname.as_str(), gateway.as_str())
        }
        (Some(hostname), None) if *is_partial => format!("{}: {server}", hostname.as_str()),
        (Some(hostname), None) if explanation.broken().is_none() => {
            format!("{}: its Gateway is unknown", hostname.as_str())
        }
        (Some(hostname), None) => format!("{}: on no Gateway", hostname.as_str()),
        (None, Some(gateway)) => format!("On Gateway {}", gateway.as_str()),
        (None, None) => "On no Gateway".into(),
    }
}
