//! What a case looks at, in forms that compare well.

use std::{collections::BTreeSet, io::BufReader, process::Stdio, thread::sleep, time::Duration};

use gateway_cert_support::objects::items;
use serde_json::Value;

use super::{Rig, audit::Write, until};
use crate::manifest::{self, text};

/// Many times the companion's debounce and its first pauses between attempts.
const QUIET: Duration = Duration::from_secs(3);
const CONDITION: &str = "patch certificates/status";

/// The hostnames of a Gateway's managed listeners, sorted.
pub fn hostnames(gateway: &Value) -> Vec<String> {
    let listeners = manifest::listeners(gateway).iter();
    let managed = listeners.filter(|listener| text(listener, "/name").starts_with("auto-"));
    let mut hostnames: Vec<_> =
        managed.map(|listener| text(listener, "/hostname").to_owned()).collect();
    hostnames.sort();
    hostnames
}

/// The condition of that `type` in the status of `object`, or `null`.
pub fn condition<'a>(object: &'a Value, r#type: &str) -> &'a Value {
    let mut all = items(&object["status"]["conditions"]).iter();
    all.find(|it| it["type"] == r#type).unwrap_or(&Value::Null)
}

impl Rig {
    /// The status and the reason of a Certificate's condition `Served`, if that is of its current spec.
    pub fn verdict(&self, certificate: &str) -> String {
        let stored = self.find(certificate).unwrap_or_default();
        let served = condition(&stored, "Served");
        if served.is_null() || served["observedGeneration"] != stored["metadata"]["generation"] {
            return String::new();
        }
        format!("{} {}", text(served, "/status"), text(served, "/reason"))
    }

    /// The hostnames of the Gateway `infra/<name>`.
    pub fn served(&self, name: &str) -> Vec<String> {
        hostnames(&self.get(&format!("gateway {name} -n infra")))
    }

    /// The Secret of each grant, as `namespace/name`.
    pub fn granted(&self) -> Vec<String> {
        let secret = |grant: &Value| {
            format!("{}/{}", text(grant, "/metadata/namespace"), text(grant, "/spec/to/0/name"))
        };
        let mut secrets: Vec<_> = self.all("referencegrants").iter().map(secret).collect();
        secrets.sort();
        secrets
    }

    /// The Events of an object as `kubectl describe` finds them, in order, as `Type Reason: note`.
    pub fn events(&self, object: &str) -> Vec<String> {
        let uid = self.get(object)["metadata"]["uid"].take();
        let uid = uid.as_str().unwrap();
        let mut events = self.all(&format!("events --field-selector=involvedObject.uid={uid}"));
        events.sort_by_key(|event| text(event, "/eventTime").to_owned());
        let line = |event: &Value| {
            let [kind, reason, note] = ["/type", "/reason", "/message"].map(|at| text(event, at));
            format!("{kind} {reason}: {note}")
        };
        events.iter().map(line).collect()
    }

    /// The reasons of those Events.
    pub fn reasons(&self, object: &str) -> Vec<String> {
        let reason = |line: &String| line.split([' ', ':']).nth(1).unwrap().to_owned();
        self.events(object).iter().map(reason).collect()
    }

    /// The companion's writes in this case.
    pub fn writes(&self) -> Vec<Write> {
        self.audited().split_off(self.start.0)
    }

    /// The same, as verb and resource, without Events and conditions, and with repeats in a row counted once.
    pub fn actions(&self) -> Vec<String> {
        self.actions_after(0)
    }

    /// The same, leaving out the first `count` of [`Self::writes`].
    pub fn actions_after(&self, count: usize) -> Vec<String> {
        let writes = self.writes().into_iter().skip(count);
        let mut actions: Vec<_> = writes.map(|write| write.action).collect();
        actions.retain(|action| !["create events", CONDITION].contains(&action.as_str()));
        actions.dedup();
        actions
    }

    /// Checks that the companion writes nothing during `stir`, nor for a while after. Before that it
    /// may finish the conditions, which follow what a case has waited for.
    #[track_caller]
    pub fn assert_no_write(&self, stir: impl FnOnce()) {
        let before = self.writes().len();
        self.await_pause(QUIET / 3);
        let settled = self.writes().len();
        stir();
        sleep(QUIET);
        let mut writes = self.writes().split_off(before);
        writes.extract_if(..settled - before, |it| it.action == CONDITION).for_each(drop);
        assert!(writes.is_empty(), "{writes:#?}");
    }

    /// Waits until the companion has written nothing for a while.
    pub fn await_quiet(&self) {
        self.await_pause(QUIET);
    }

    fn await_pause(&self, length: Duration) {
        until(|| {
            let before = self.writes().len();
            sleep(length);
            self.writes().len() == before
        });
    }

    /// Each version of `infra/edge` that a watch has shown in this case.
    pub fn history(&self) -> Vec<Value> {
        let latest = self.get("gateway edge -n infra")["metadata"]["resourceVersion"].take();
        let mut watch = self.command(&format!(
            "kubectl get --raw /apis/gateway.networking.k8s.io/v1/namespaces/infra/gateways\
             ?watch=1&timeoutSeconds=60&fieldSelector=metadata.name=edge&resourceVersion={}",
            self.start.1
        ));
        let mut watch = watch.stdout(Stdio::piped()).spawn().unwrap();
        let events = BufReader::new(watch.stdout.take().unwrap());
        let mut versions = Vec::<Value>::new();
        for event in serde_json::Deserializer::from_reader(events).into_iter::<Value>() {
            versions.push(event.unwrap()["object"].take());
            if versions.last().unwrap()["metadata"]["resourceVersion"] == latest {
                watch.kill().unwrap();
                break;
            }
        }
        assert!(!watch.wait().unwrap().success(), "the watch ended early: {versions:#?}");
        versions
    }

    /// Checks that no version of `infra/edge` lacks a listener that the one before it had.
    #[track_caller]
    pub fn assert_nothing_was_dropped(&self) {
        let served = |gateway: &Value| -> BTreeSet<String> {
            let entry =
                |listener| format!("{} {}", text(listener, "/name"), text(listener, "/hostname"));
            let entries = manifest::listeners(gateway).iter().map(entry);
            entries.filter(|entry| entry.starts_with("auto-")).collect()
        };
        let versions: Vec<_> = self.history().iter().map(served).collect();
        assert!(!versions.last().unwrap().is_empty());
        assert!(versions.is_sorted_by(BTreeSet::is_subset), "{versions:#?}");
    }
}
