//! Explanations for scripts. `docs/reference/cli.md` has the format, whose fields keep their names and meanings.

use anyhow::Result;
use gateway_cert_planner::{
    Hostname, ObjectName,
    explain::{Edge, Explanation, Kubectl, Link, LinkState},
};
use serde_json::{Value, json};

use crate::plan;

pub fn report(
    explanations: &[Explanation],
    shell: impl Fn(&Kubectl) -> Result<String>,
) -> Result<Value> {
    let explanation = |explanation: &Explanation| {
        let (listener, secret) = explanation.server.clone().unzip();
        let fix = explanation.broken().and_then(|link| link.fix.as_ref());
        Ok(json!({
            "hostname": explanation.hostname.as_ref().map(Hostname::as_str),
            "gateway": explanation.gateway.as_ref().map(ObjectName::as_str),
            "listener": listener,
            "secret": secret.flatten().as_ref().map(ObjectName::as_str),
            "rivals": explanation.rivals.iter().map(plan::finding).collect::<Value>(),
            "links": explanation.links.iter().map(link).collect::<Value>(),
            "warnings": explanation.warnings,
            "edge": edge(&explanation.edge),
            "partial": explanation.is_partial,
            "mend": fix.map(&shell).transpose()?,
        }))
    };
    Ok(json!({ "explanations": explanations.iter().map(explanation).collect::<Result<Value>>()? }))
}

pub fn edge(Edge { addresses, record, rule, login, unpublished }: &Edge) -> Value {
    json!({ "addresses": addresses, "record": record, "rule": rule, "login": login, "unpublished": unpublished })
}

fn link(link: &Link) -> Value {
    let state = match link.state {
        LinkState::Sound => "Sound",
        LinkState::Unknown => "Unknown",
        LinkState::Broken => "Broken",
    };
    json!({ "step": link.step.name(), "state": state, "message": link.sentence })
}
