//! Admission with no module around the planner. That is quick enough to fuzz and to test mutants
//! with, and arithmetic that overflows panics here.
#![cfg(test)]

mod fuzz;
mod golden;
mod limits;
mod mutation;
mod objects;
mod parsers;

use gateway_cert_planner::{Check, Cluster, Finding, Gateway, LookupError, Query, Settings, plan};
use serde_json::{Value, json};

use golden::{Admission, Answer};
use objects::patched;

#[test]
fn each_golden_case_comes_out_as_recorded() {
    golden::play(&mut |admission| admission.answer());
}

impl Admission {
    /// The write of `object` over `old` with default settings, in a cluster of `objects`.
    fn of(object: &Value, old: Option<&Value>, objects: Vec<Value>) -> Self {
        let (object, old) = (object.clone(), old.cloned());
        Self { object, old, settings: Value::Null, objects, failing: [].into() }
    }

    fn answer(&self) -> Answer {
        let rejected =
            |it: Finding| Answer { rejection: Some(it.to_string()), ..Answer::default() };
        self.decide().unwrap_or_else(rejected)
    }

    fn decide(&self) -> Result<Answer, Finding> {
        let (operation, object, old) = match &self.old {
            Some(old) if self.object.is_null() => ("DELETE", old, None),
            old => ("UPDATE", &self.object, old.as_ref()),
        };
        let settings = Settings::from_json(&self.settings)?;
        let plan =
            match Check::of(group(text(&object["apiVersion"])), text(&object["kind"]), operation) {
                Some(check) => check.run(object, old, &settings, self)?,
                None if object["kind"] == Gateway::KIND && operation != "DELETE" => {
                    let read = |json| Gateway::from_json(json, "default");
                    plan(&read(object)?, old.map(read).transpose()?.as_ref(), &settings, self)?
                }
                None => return Ok(Answer::default()),
            };
        let with = |listeners| {
            let mut object = patched(object.clone(), &json!({ "spec": {} }));
            object["spec"]["listeners"] = json!(listeners);
            object
        };
        Ok(Answer {
            rejection: None,
            mutated: plan.listeners.as_ref().map(with),
            warnings: plan.warnings(),
        })
    }
}

impl Answer {
    /// The reason of each warning, or of the rejection.
    fn reasons(&self) -> Vec<&str> {
        let lines = self.warnings.iter().chain(&self.rejection);
        lines.map(|line| line.split_once(": ").unwrap().0).collect()
    }
}

impl Cluster for Admission {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        if let Some(words) = self.failing.get(query.kind) {
            return Err(LookupError::from_kubewarden(words, query));
        }
        for object in self.objects.iter().filter(|object| object["kind"] == query.kind) {
            let label = |key: &str| object["metadata"]["labels"][key].as_str();
            if group(text(&object["apiVersion"])) == group(query.api_version)
                && query.selector.is_none_or(|selector| selector.matches(label))
            {
                visit(&object.to_string());
            }
        }
        Ok(())
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn group(api_version: &str) -> &str {
    api_version.split_once('/').unwrap_or_default().0
}
