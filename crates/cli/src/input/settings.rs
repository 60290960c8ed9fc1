//! Finds the settings: in `--settings`, or the policy among the manifests, or the cluster's.

use std::path::Path;

use anyhow::{Context, Result, bail};
use gateway_cert_manifests::{Fault, File, is, text};
use gateway_cert_planner::{Finding, Settings, explain::Admission, reconcile};
use serde_json::Value;

use super::{Source, live::Live};
use crate::{api::POLICIES, terminal};

pub const IN_POLICY: &str = "/spec/settings";
const IN_HELM_VALUES: &str = "/settings";

pub struct Policy {
    pub settings: Settings,
    pub admission: Admission,
    /// They are not the cluster's, so any Gateway may change.
    pub is_proposed: bool,
}

pub async fn find(source: &Source, manifests: &[Value], live: Option<&Live>) -> Result<Policy> {
    let name = &source.policy;
    if let Some(path) = &source.settings {
        let settings = from_file(path, name)?;
        return Ok(Policy { settings, admission: Admission::Protects, is_proposed: true });
    }
    let written = manifests.iter().find(|object| is_policy(object, name));
    let json = match (written, live) {
        (None, Some(live)) => live.policy(name).await?,
        _ => written.cloned(),
    };
    let admission = match &json {
        Some(json) if reconcile::Policy::from_json(json).monitors() => {
            terminal::note(format!(
                "{name} is in monitor mode, and stores nothing that is planned"
            ));
            Admission::Monitors(name.clone())
        }
        Some(_) => Admission::Protects,
        None => {
            terminal::note(format!(
                "found no ClusterAdmissionPolicy {name}, so the settings are the defaults. \
                 Give others with --settings"
            ));
            if live.is_some() { Admission::Absent } else { Admission::Protects }
        }
    };
    let settings = read(&json.unwrap_or_default(), IN_POLICY);
    let settings =
        settings.or_else(|fault| bail!("{} {name}: {}", POLICIES.name, fault.message))?;
    Ok(Policy { settings, admission, is_proposed: written.is_some() })
}

pub fn is_policy(object: &Value, name: &str) -> bool {
    is(object, POLICIES.group, POLICIES.name) && text(object, "/metadata/name") == name
}

/// The settings at `pointer`.
pub fn read(document: &Value, pointer: &str) -> Result<Settings, Fault> {
    Settings::from_json(document.pointer(pointer).unwrap_or(&Value::Null)).map_err(|finding| {
        let below = match &finding {
            Finding::UnknownSetting { path, .. } | Finding::BadSetting { path, .. } => path,
            _ => "",
        };
        let pointer = format!("{pointer}/{}", below.replace('.', "/"));
        Fault { pointer, message: finding.to_string() }
    })
}

fn from_file(path: &Path, policy: &str) -> Result<Settings> {
    let file = File::read(path)?;
    let documents = file.documents()?;
    let (index, pointer) = match documents.as_slice() {
        [] => bail!("{file}: it is empty. Write {{}} in it for the defaults"),
        [only] if only.pointer(IN_HELM_VALUES).is_some() => (0, IN_HELM_VALUES),
        [only] if only.get("kind").is_none() => (0, ""),
        _ => {
            let index = documents.iter().position(|document| is_policy(document, policy));
            let index = index.with_context(|| {
                format!(
                    "{file}: it has no ClusterAdmissionPolicy {policy}. Name yours with --policy"
                )
            })?;
            (index, IN_POLICY)
        }
    };
    let document = documents.get(index).unwrap_or(&Value::Null);
    read(document, pointer).map_err(|fault| file.error(index, &fault))
}
