//! Plays the cases in `test_data/golden`, whose README has the format. They are played
//! through the planner and through the built module.

use std::{collections::BTreeMap, env, fmt::Write as _, fs, path::PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    admission::{Admission, Answer},
    objects::{gateway, items, ours, patched, plain},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Write {
    gateway: Option<Value>,
    certificates: BTreeMap<String, Option<Value>>,
    grants: BTreeMap<String, Option<Value>>,
    objects: BTreeMap<String, Option<Value>>,
    admit: Option<String>,
    settings: Option<Value>,
    failing: BTreeMap<String, Option<String>>,
    manager: String,
    bypass: bool,
}

/// What the writes so far have left.
struct World<'a> {
    policy: &'a mut dyn FnMut(Admission) -> Answer,
    stored: Option<Value>,
    objects: BTreeMap<String, Value>,
    settings: Value,
    manager: String,
    failing: BTreeMap<String, String>,
}

/// Checks that each case comes out as recorded when `policy` answers.
pub fn play(policy: &mut dyn FnMut(Admission) -> Answer) {
    let cases = files(".in.yaml");
    assert!(!cases.is_empty());
    for case in cases {
        let writes: Vec<Write> =
            serde_saphyr::from_str(&fs::read_to_string(&case).unwrap()).unwrap();
        let (objects, settings, manager, failing) = Default::default();
        let mut world = World { policy, stored: None, objects, settings, manager, failing };
        let outcomes =
            (1..).zip(writes).map(|(n, write)| format!("- write: {n}\n{}", world.play(write)));
        let actual = outcomes.collect::<Vec<_>>().concat();

        let recorded = case.with_extension("").with_extension("out.yaml");
        let expected = fs::read_to_string(&recorded).unwrap_or_default();
        if env::var_os("UPDATE_GOLDEN").is_none() {
            similar_asserts::assert_eq!(expected: expected, actual: actual, "{}", recorded.display());
        } else if expected != actual {
            fs::write(&recorded, &actual).unwrap();
        }
    }
}

/// In order of name.
pub fn files(suffix: &str) -> Vec<PathBuf> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../test_data/golden");
    let mut all: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    all.retain(|file| file.to_string_lossy().ends_with(suffix));
    all.sort();
    all
}

impl World<'_> {
    fn play(&mut self, write: Write) -> String {
        let before = write.admit.as_ref().and_then(|key| self.objects.get(key).cloned());
        self.patch("Certificate ", write.certificates);
        self.patch("ReferenceGrant ", write.grants);
        self.patch("", write.objects);
        self.manager = write.manager;
        self.settings = patched(self.settings.take(), &write.settings.unwrap_or(json!({})));
        for (kind, error) in write.failing {
            self.failing.remove(&kind);
            self.failing.extend(error.map(|error| (kind, error)));
        }
        if let Some(key) = write.admit {
            return self.check(key, before.as_ref());
        }
        let old = self.stored.clone();
        let base = old.clone().unwrap_or_else(|| gateway(&json!({})));
        let written = patched(base, &write.gateway.unwrap_or(json!({})));
        if write.bypass {
            self.stored = Some(written);
            return String::new();
        }

        let answer = self.admit(&written, old.as_ref());
        if answer.rejection.is_none() {
            let stored = answer.mutated.clone().unwrap_or(written.clone());
            let mark = json!({ "annotations": { "gateway-cert-operator.io/removed-at-generation": null } });
            let without_listeners =
                |g| patched(g, &json!({ "metadata": mark, "spec": { "listeners": null } }));
            assert_eq!(without_listeners(stored.clone()), without_listeners(written));
            assert_eq!(self.admit(&stored, Some(&stored)).mutated, None);
            self.manager.clear();
            assert_eq!(self.admit(&stored, Some(&stored)).mutated, None);
            self.stored = Some(stored);
        }
        describe(&answer, ("listeners", changed_listeners(old.as_ref(), self.stored.as_ref())))
    }

    /// Admits what this write did to an object of another kind, and undoes that if it is rejected.
    fn check(&mut self, key: String, before: Option<&Value>) -> String {
        let after = self.objects.remove(&key);
        self.objects.extend(before.map(|before| (key.clone(), before.clone())));
        let answer = self.admit(after.as_ref().unwrap_or(&Value::Null), before);
        let parents = answer.mutated.as_ref().map(|route| &route["spec"]["parentRefs"]);
        let parents = parents.into_iter().flat_map(items).map(flow).collect();
        if let Some(stored) = &answer.mutated {
            let ours = json!({ ours("parent-refs"): null, ours("removed-at-generation"): null });
            let others =
                json!({ "metadata": { "annotations": ours }, "spec": { "parentRefs": null } });
            assert_eq!(patched(stored.clone(), &others), patched(after.clone().unwrap(), &others));
            assert_eq!(self.admit(stored, Some(stored)).mutated, None);
        }
        if answer.rejection.is_none() {
            self.objects.remove(&key);
            self.objects.extend(answer.mutated.clone().or(after).map(|after| (key, after)));
        }
        describe(&answer, ("parentRefs", parents))
    }

    fn patch(&mut self, prefix: &str, patches: BTreeMap<String, Option<Value>>) {
        for (rest, patch) in patches {
            let key = format!("{prefix}{rest}");
            let (kind, id) = key.split_once(' ').unwrap();
            let before = self.objects.remove(&key).unwrap_or_else(|| plain(kind, id));
            self.objects.extend(patch.map(|patch| (key, patched(before, &patch))));
        }
    }

    fn admit(&mut self, object: &Value, old: Option<&Value>) -> Answer {
        (self.policy)(Admission {
            object: object.clone(),
            old: old.cloned(),
            settings: self.settings.clone(),
            field_manager: self.manager.clone(),
            objects: self.objects.values().chain(&self.stored).cloned().collect(),
            failing: self.failing.clone(),
        })
    }
}

fn flow(value: &Value) -> String {
    serde_saphyr::to_string(&serde_saphyr::FlowMap(value)).unwrap().trim_end().into()
}

/// Empty if they are as before.
fn changed_listeners(old: Option<&Value>, stored: Option<&Value>) -> Vec<String> {
    let [before, after] = [old, stored].map(|gateway| {
        gateway.and_then(|it| it["spec"]["listeners"].as_array()).map_or(&[][..], Vec::as_slice)
    });
    let listener = |listener: &Value| match listener["name"].as_str().unwrap() {
        name if before.contains(listener) || !name.starts_with("auto-") => name.to_owned(),
        name => format!("{name}: {}", flow(&patched(listener.clone(), &json!({ "name": null })))),
    };
    after.iter().filter(|_| after != before).map(listener).collect()
}

/// YAML with one line for each listener, parent and warning, which a serializer would spread over many.
fn describe(answer: &Answer, changed: (&str, Vec<String>)) -> String {
    let quoted = |line: &String| format!("'{}'", line.replace('\'', "''"));
    let sections: [(_, Vec<_>); 3] = [
        ("rejected", answer.rejection.iter().map(quoted).collect()),
        changed,
        ("warnings", answer.warnings.iter().map(quoted).collect()),
    ];
    let mut text = String::new();
    for (title, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        writeln!(text, "  {title}:\n    - {}", lines.join("\n    - ")).unwrap();
    }
    text
}
