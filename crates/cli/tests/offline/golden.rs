//! Plays the cases in `test_data/cli`, whose README has the format.

use std::{collections::BTreeMap, env, fmt::Write, fs};

use gateway_cert_manifests::text;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{data, run};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    #[serde(rename = "case")]
    title: String,
    run: Vec<String>,
    #[serde(default)]
    with: BTreeMap<String, Option<Value>>,
}

#[test]
fn each_case_comes_out_as_recorded() {
    let files = fs::read_dir(data("cli")).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = files.filter(|file| file.to_string_lossy().ends_with(".in.yaml")).collect();
    assert!(!files.is_empty());
    for file in files {
        let cases: Vec<Case> = serde_saphyr::from_str(&fs::read_to_string(&file).unwrap()).unwrap();
        let actual = cases.iter().map(Case::transcript).collect::<Vec<_>>().join("\n");

        let recorded = file.with_extension("").with_extension("out.txt");
        if env::var_os("UPDATE_GOLDEN").is_some() {
            fs::write(&recorded, &actual).unwrap();
        }
        let expected = fs::read_to_string(&recorded).unwrap_or_default();
        similar_asserts::assert_eq!(expected: expected, actual: actual, "{}", recorded.display());
    }
}

impl Case {
    fn transcript(&self) -> String {
        let manifests = json!({ "apiVersion": "v1", "kind": "List", "items": self.objects() });
        let mut transcript = format!("# {}\n", self.title);
        for line in &self.run {
            let (status, out, errors) =
                run(&format!("{line} -f -"), &[("in", &manifests.to_string())]);
            writeln!(transcript, "$ gateway-cert {line}\n{errors}{out}[exit {status}]").unwrap();
        }
        transcript
    }

    fn objects(&self) -> Vec<Value> {
        let cluster = fs::read_to_string(data("cli/cluster.yaml")).unwrap();
        let base: Vec<Value> = serde_saphyr::from_multiple(&cluster).unwrap();
        let key = |object: &Value| {
            format!("{} {}", text(object, "/kind"), text(object, "/metadata/name"))
        };
        let mut objects: BTreeMap<_, _> =
            base.iter().map(|object| (key(object), object.clone())).collect();
        for (key, patch) in &self.with {
            let (kind, name) = key.split_once(' ').unwrap();
            let mut object = objects.remove(key).unwrap_or_else(|| {
                let first = base.iter().find(|object| object["kind"] == kind);
                first.cloned().unwrap_or(json!({ "kind": kind }))
            });
            object["metadata"]["name"] = name.into();
            if let Some(patch) = patch {
                json_patch::merge(&mut object, patch);
                objects.insert(key.clone(), object);
            }
        }
        objects.into_values().collect()
    }
}
