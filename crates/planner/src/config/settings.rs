//! The policy's settings: two layers of options, and what only the settings can say.

use std::{collections::BTreeMap, time::Duration};

use serde_json::Value;

use super::{
    check_mode::CheckMode,
    choice::{Choice, DEFINITIONS},
    enforcement::Enforcement,
    value,
};
use crate::k8s::{BadValue, LabelSelector, is_subdomain};

const SELECTOR: &str = "certificateSelector";
const CHECKS: &str = "checks";
const GRACE_PERIOD: &str = "gracePeriodSeconds";
const ATTACH_ROUTES: &str = "attachRoutes";
const LIST_BY_NAMESPACE: &str = "listByNamespace";
const VERIFY_RBAC: &str = "verifyRbac";
const ONLY: &str = "only";
const CLASSES: &str = "classes";
/// YAML's merge key, which policy-server passes on from its `policies.yml` as it is.
const MERGE: &str = "<<";
/// A day.
const MAX_GRACE_SECONDS: u64 = 86_400;

/// Valid settings.
#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a setting of its own")]
pub struct Settings {
    choices: Vec<Choice>,
    classes: BTreeMap<String, Vec<Choice>>,
    pub(crate) certificate_selector: Option<LabelSelector>,
    pub(crate) checks: CheckMode,
    /// `None` if it is 0.
    pub(crate) grace_period: Option<Duration>,
    pub(crate) attach_routes: bool,
    /// `listByNamespace: false`. The host keeps a watch, with a connection, for each namespace that is listed.
    pub(crate) lists_whole_cluster: bool,
    verifies_rbac: bool,
    /// `None` for a policy that both attaches and checks routes.
    pub(crate) only: Option<Task>,
    /// Every loss counts as confirmed. No setting says this: it is for showing what a write would cost.
    pub(crate) confirms_all: bool,
    /// The JSON that they were read from.
    pub(crate) text: String,
}

/// What one policy does with a route, where several share the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Task {
    Attach,
    /// Kubewarden rejects the write if a policy that is not declared mutating changes the object.
    Check,
}

#[derive(Debug)]
pub(crate) enum SettingsError {
    UnknownKey { path: String, known: Vec<&'static str> },
    BadValue { path: String, bad: BadValue },
}

impl Settings {
    pub(crate) fn parse(json: &Value) -> Result<Self, SettingsError> {
        let mut settings = Self { text: json.to_string(), ..Self::default() };
        for (key, value) in fields("settings", json)? {
            match key {
                SELECTOR => {
                    settings.certificate_selector = value::selector(value).map_err(at(key))?;
                }
                CHECKS => settings.checks = CheckMode::parse(value).map_err(at(key))?,
                GRACE_PERIOD => settings.grace_period = grace_period(value).map_err(at(key))?,
                ATTACH_ROUTES | LIST_BY_NAMESPACE | VERIFY_RBAC | ONLY if value.is_null() => {}
                ATTACH_ROUTES => {
                    settings.attach_routes = value::boolean(value).map_err(at(key))?;
                    settings.choices.push(Choice::AttachRoutes(settings.attach_routes));
                }
                LIST_BY_NAMESPACE => {
                    settings.lists_whole_cluster = !value::boolean(value).map_err(at(key))?;
                }
                VERIFY_RBAC => settings.verifies_rbac = value::boolean(value).map_err(at(key))?,
                ONLY => {
                    let tasks = [("attach", Task::Attach), ("check", Task::Check)];
                    settings.only = Some(value::word(value, &tasks).map_err(at(key))?);
                }
                CLASSES => settings.classes = classes(value)?,
                _ => {
                    let siblings = [
                        SELECTOR,
                        CHECKS,
                        GRACE_PERIOD,
                        ATTACH_ROUTES,
                        LIST_BY_NAMESPACE,
                        VERIFY_RBAC,
                        ONLY,
                        CLASSES,
                    ];
                    settings.choices.extend(choice(key, key, value, &siblings)?);
                }
            }
        }
        Ok(settings)
    }

    /// Under these, `protectRoutes` rejects no write for the routes that it detaches.
    #[must_use]
    pub fn confirming_all(self) -> Self {
        Self { confirms_all: true, ..self }
    }

    /// As with `only: check`.
    #[must_use]
    pub fn checking_only(self) -> Self {
        Self { only: Some(Task::Check), ..self }
    }

    /// Whether they have `attachRoutes`.
    pub fn attaches_routes(&self) -> bool {
        self.attach_routes
    }

    /// Whether they have `verifyRbac`.
    pub fn verifies_rbac(&self) -> bool {
        self.verifies_rbac
    }

    pub(crate) fn without_checks(self) -> Self {
        Self { checks: CheckMode::Off, ..self }
    }

    pub(crate) fn without_grace_period(self) -> Self {
        Self { grace_period: None, ..self }
    }

    /// The strictest that they give the Gateways of any class, for when the Gateway is not known.
    pub(crate) fn enforcement(&self) -> Enforcement {
        let stated = |choices: &Vec<Choice>| {
            choices.iter().find_map(|choice| match choice {
                Choice::EnforceHostnames(enforce) => Some(Enforcement::from(*enforce)),
                _ => None,
            })
        };
        let by_class = self.classes.values().filter_map(stated);
        by_class.fold(stated(&self.choices).unwrap_or(Enforcement::Held), Ord::max)
    }

    /// What the settings choose for a Gateway of `class`. Later choices win.
    pub(super) fn choices_for(&self, class: &str) -> impl Iterator<Item = &Choice> {
        self.choices.iter().chain(self.classes.get(class).into_iter().flatten())
    }
}

fn grace_period(json: &Value) -> Result<Option<Duration>, BadValue> {
    let seconds = if json.is_null() { 0 } else { value::number(json, 0..=MAX_GRACE_SECONDS)? };
    Ok((seconds > 0).then(|| Duration::from_secs(seconds)))
}

fn classes(json: &Value) -> Result<BTreeMap<String, Vec<Choice>>, SettingsError> {
    let mut classes = BTreeMap::new();
    for (class, layer) in fields(CLASSES, json)? {
        if !is_subdomain(class) {
            return Err(at(CLASSES)(BadValue::new(class, "the name of a GatewayClass")));
        }
        let path = format!("{CLASSES}.{class}");
        let mut choices = Vec::new();
        for (key, value) in fields(&path, layer)? {
            choices.extend(choice(&format!("{path}.{key}"), key, value, &[])?);
        }
        classes.insert(class.to_owned(), choices);
    }
    Ok(classes)
}

/// Reads the option `key`. `siblings` are the other keys that may stand beside options at `path`.
fn choice(
    path: &str,
    key: &str,
    value: &Value,
    siblings: &[&'static str],
) -> Result<Option<Choice>, SettingsError> {
    match DEFINITIONS.iter().find(|option| option.setting == key) {
        Some(_) if value.is_null() => Ok(None),
        Some(option) => (option.parse)(value).map(Some).map_err(at(path)),
        None => {
            let options = DEFINITIONS.iter().map(|option| option.setting);
            let known = options.chain(siblings.iter().copied()).collect();
            Err(SettingsError::UnknownKey { path: path.to_owned(), known })
        }
    }
}

fn fields<'a>(path: &str, json: &'a Value) -> Result<Vec<(&'a str, &'a Value)>, SettingsError> {
    match json {
        Value::Null => Ok(Vec::new()),
        Value::Object(map) => {
            let mut all = fields(path, map.get(MERGE).unwrap_or(&Value::Null))?;
            all.retain(|(key, _)| !map.contains_key(*key));
            all.extend(map.iter().map(|(key, it)| (key.as_str(), it)).filter(|it| it.0 != MERGE));
            Ok(all)
        }
        _ => Err(at(path)(BadValue::json(json, "a map of keys to values"))),
    }
}

fn at(path: &str) -> impl Fn(BadValue) -> SettingsError {
    move |bad| SettingsError::BadValue { path: path.to_owned(), bad }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_a_template_leaves_empty_counts_as_left_out() {
        for empty in [
            json!(null),
            json!({ "port": null, "certificateSelector": " ", "classes": null }),
            json!({ "certificateSelector": null, "classes": { "eg": null } }),
        ] {
            let settings = Settings::parse(&empty).unwrap();
            assert_eq!(settings.choices_for("eg").count(), 0);
            assert!(settings.certificate_selector.is_none());
        }
    }
}
