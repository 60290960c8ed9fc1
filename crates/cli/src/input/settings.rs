//! Finds the settings: in `--settings`, or the policy among the manifests, or the cluster's.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use gateway_cert_manifests::{Fault, File, text};
use gateway_cert_planner::{Finding, Settings, explain::Admission, reconcile};
use serde_json::Value;

use super::{Source, live::Live};
use crate::{policy, terminal};

const IN_POLICY: &str = "/spec/settings";
const IN_HELM_VALUES: &str = "/settings";

pub struct Policy {
    pub settings: Settings,
    pub admission: Admission,
    /// They are not the cluster's, so any Gateway may change.
    pub is_proposed: bool,
}

pub(super) async fn find(
    source: &Source,
    manifests: &[Value],
    live: Option<&Live>,
    base: &[Value],
) -> Result<Policy> {
    let name = &source.policy;
    if let Some(path) = &source.settings {
        let settings = from_file(path, name)?;
        return Ok(Policy { settings, admission: Admission::Protects, is_proposed: true });
    }
    let written = manifests.iter().find(|object| policy::is_source(object, name));
    let object = match written {
        Some(object) => Some(object.clone()),
        None => stored(source, live, base).await?,
    };
    let Some(object) = object else {
        terminal::note(format!(
            "found no policy {name}, so the settings are the defaults. Give others with --settings"
        ));
        let admission = if live.is_some() { Admission::Absent } else { Admission::Protects };
        return Ok(Policy { settings: Settings::default(), admission, is_proposed: false });
    };
    let (kind, own_name) = (text(&object, "/kind"), text(&object, "/metadata/name"));
    let (settings, monitors) =
        read_policy(&object, name).map_err(|it| anyhow!("{kind} {own_name}: {}", it.message))?;
    if monitors {
        terminal::note(format!(
            "{own_name} is in monitor mode, and stores nothing that is planned"
        ));
    }
    let admission = if monitors {
        Admission::Monitors((!policy::is_config_map(&object)).then(|| own_name.into()))
    } else {
        Admission::Protects
    };
    Ok(Policy { settings, admission, is_proposed: written.is_some() })
}

/// The settings that the proposed ones replace, if they can be read.
pub(super) async fn find_stored(
    source: &Source,
    live: Option<&Live>,
    base: &[Value],
) -> Option<Settings> {
    Some(read_policy(&stored(source, live, base).await.ok()??, &source.policy).ok()?.0)
}

async fn stored(source: &Source, live: Option<&Live>, base: &[Value]) -> Result<Option<Value>> {
    match live {
        Some(live) => live.policy(&source.policy, source.policy_namespace.as_deref()).await,
        None => Ok(base.iter().find(|object| policy::is_source(object, &source.policy)).cloned()),
    }
}

/// The settings in a ClusterAdmissionPolicy or a ConfigMap, and whether the policy only monitors.
pub fn read_policy(object: &Value, name: &str) -> Result<(Settings, bool), Fault> {
    if !policy::is_config_map(object) {
        return Ok((read(object, IN_POLICY)?, reconcile::Policy::from_json(object).monitors()));
    }
    let in_data = |message| Fault { pointer: "/data".into(), message };
    let policy = policy::from_config_map(object, name).map_err(|it| in_data(it.to_string()))?;
    read_policy(&policy, name).map_err(|fault| in_data(fault.message))
}

/// The settings at `pointer`.
fn read(document: &Value, pointer: &str) -> Result<Settings, Fault> {
    Settings::from_json(document.pointer(pointer).unwrap_or(&Value::Null)).map_err(|finding| {
        let below = match &finding {
            Finding::UnknownSetting { path, .. } | Finding::BadSetting { path, .. } => path,
            _ => "",
        };
        let pointer = format!("{pointer}/{}", below.replace('.', "/"));
        Fault { pointer, message: finding.to_string() }
    })
}

pub fn from_file(path: &Path, name: &str) -> Result<Settings> {
    let file = File::read(path)?;
    let documents = file.documents()?;
    let (index, settings) = match documents.as_slice() {
        [] => bail!("{file}: it is empty. Write {{}} in it for the defaults"),
        [only] if only.pointer(IN_HELM_VALUES).is_some() => (0, read(only, IN_HELM_VALUES)),
        [only] if only.get("kind").is_none() => (0, read(only, "")),
        _ => {
            let found = documents.iter().enumerate().find(|(_, it)| policy::is_source(it, name));
            let (index, object) = found.with_context(|| {
                format!("{file}: it has no policy {name}. Name yours with --policy")
            })?;
            (index, read_policy(object, name).map(|(settings, _)| settings))
        }
    };
    settings.map_err(|fault| file.error(index, &fault))
}
