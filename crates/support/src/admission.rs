//! One admission request, and the planner's answer to it with no module around the planner.

use std::collections::BTreeMap;

use gateway_cert_planner::{Check, Finding, Gateway, GatewayWrite, Release, Settings};
use serde_json::Value;

use crate::{
    FakeCluster,
    objects::{group, text},
};

/// All that one answer depends on.
#[derive(Clone, Debug)]
pub struct Admission {
    /// `null` for a deletion.
    pub object: Value,
    pub old: Option<Value>,
    pub settings: Value,
    pub field_manager: String,
    pub objects: Vec<Value>,
    /// The kinds that cannot be listed, each with the host's error.
    pub failing: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Answer {
    pub rejection: Option<String>,
    pub mutated: Option<Value>,
    pub warnings: Vec<String>,
}

impl Admission {
    /// The write of `object` over `old` with default settings, in a cluster of `objects`.
    pub fn of(object: &Value, old: Option<&Value>, objects: Vec<Value>) -> Self {
        let (object, old) = (object.clone(), old.cloned());
        let (settings, field_manager, failing) = Default::default();
        Self { object, old, settings, field_manager, objects, failing }
    }

    pub fn cluster(&self) -> FakeCluster {
        FakeCluster::of(self.objects.clone()).failing(self.failing.clone())
    }

    pub fn answer(&self) -> Answer {
        let rejected =
            |it: Finding| Answer { rejection: Some(it.to_string()), ..Answer::default() };
        self.decide().unwrap_or_else(rejected)
    }

    fn decide(&self) -> Result<Answer, Finding> {
        let (operation, object, old) = match &self.old {
            Some(old) if self.object.is_null() => ("DELETE", old, None),
            old => ("UPDATE", &self.object, old.as_ref()),
        };
        let (settings, cluster) = (Settings::from_json(&self.settings)?, self.cluster());
        let plan =
            match Check::of(group(text(&object["apiVersion"])), text(&object["kind"]), operation) {
                Some(check) => check.run(object, old, &settings, &cluster)?,
                None if object["kind"] == Gateway::KIND && operation != "DELETE" => {
                    let read = |json| Gateway::from_json(json, "default");
                    let (gateway, old) = (read(object)?, old.map(read).transpose()?);
                    let release = Release::from_field_manager(&self.field_manager);
                    GatewayWrite {
                        gateway: &gateway,
                        old: old.as_ref(),
                        release: &release,
                        settings: &settings,
                    }
                    .plan(&cluster)?
                }
                None => return Ok(Answer::default()),
            };
        let mutated = plan.mutate(&object.to_string()).unwrap();
        Ok(Answer {
            rejection: None,
            mutated: mutated.map(|json| serde_json::from_str(json.get()).unwrap()),
            warnings: plan.warnings(),
        })
    }
}

impl Answer {
    /// The reason of each warning, or of the rejection.
    pub fn reasons(&self) -> Vec<&str> {
        let lines = self.warnings.iter().chain(&self.rejection);
        lines.map(|line| line.split_once(": ").unwrap().0).collect()
    }
}
