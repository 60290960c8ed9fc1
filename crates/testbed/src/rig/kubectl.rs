//! The cluster as its users reach it.

use std::{fmt::Display, fs::File, path::Path, process::Command};

use serde_json::{Value, json};

use super::ControlPlane;

/// What came of a command.
#[derive(Debug)]
pub struct Ran {
    pub ok: bool,
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            ok: output.status.success(),
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[expect(clippy::return_self_not_must_use, reason = "most callers want only the assertion")]
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert!(self.ok, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_rejected(&self, words: &str) {
        assert!(!self.ok && self.stderr.contains(words), "{self:?}");
    }
}

pub fn list(objects: &[Value]) -> Value {
    json!({ "apiVersion": "v1", "kind": "List", "items": objects })
}

impl ControlPlane {
    pub fn try_kubectl(&self, arguments: &str, stdin: impl Display) -> Ran {
        let stdin = File::open(self.write("stdin", stdin.to_string())).unwrap();
        Ran::of(self.command(&format!("kubectl {arguments}")).stdin(stdin))
    }

    /// Applies a manifest with another `kubeconfig` than the admin's.
    pub fn try_apply_as(&self, kubeconfig: &Path, manifest: &Value) -> Ran {
        self.try_kubectl(&format!("apply -f - --kubeconfig={}", kubeconfig.display()), manifest)
    }

    #[track_caller]
    pub fn kubectl(&self, arguments: &str) -> String {
        self.try_kubectl(arguments, "").succeeded().stdout
    }

    /// Runs `kubectl gateway-cert`, with no cluster but the one that `arguments` name.
    pub fn plugin(&self, arguments: &str, stdin: impl Display) -> Ran {
        let stdin = File::open(self.write("stdin", stdin.to_string())).unwrap();
        let mut command = self.command(&format!("kubectl gateway-cert {arguments}"));
        Ran::of(command.env("KUBECONFIG", "none").stdin(stdin))
    }

    /// Runs `kubectl <verb>` on a manifest.
    #[track_caller]
    pub fn send(&self, verb: &str, manifest: &Value) -> Ran {
        self.try_kubectl(&format!("{verb} -f -"), manifest).succeeded()
    }

    #[track_caller]
    pub fn apply(&self, objects: &[Value]) {
        self.send("apply", &list(objects));
    }

    /// `object` is as kubectl takes it, such as `gateway edge -n infra`.
    #[track_caller]
    pub fn patch(&self, object: &str, patch: &Value) {
        let arguments = format!("patch {object} --type=merge --patch-file=/dev/stdin");
        self.try_kubectl(&arguments, patch).succeeded();
    }

    #[track_caller]
    pub fn get(&self, object: &str) -> Value {
        serde_json::from_str(&self.kubectl(&format!("get {object} -o json --show-managed-fields")))
            .unwrap()
    }

    /// The same, or `None` if there is no such object.
    #[track_caller]
    pub fn find(&self, object: &str) -> Option<Value> {
        serde_json::from_str(&self.kubectl(&format!("get {object} -o json --ignore-not-found")))
            .ok()
    }

    /// The objects of a kind, in all namespaces.
    #[track_caller]
    pub fn all(&self, kind: &str) -> Vec<Value> {
        self.get(&format!("{kind} -A"))["items"].as_array().unwrap().clone()
    }
}
