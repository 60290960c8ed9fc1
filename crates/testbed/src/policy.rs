//! A loaded module, and calls into it.

use std::{
    fs,
    path::Path,
    sync::{Arc, mpsc},
};

use anyhow::{Context, Result};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use wapc::{WapcHost, WebAssemblyEngineProvider};

use crate::{interpreter::Interpreter, manifest};

/// A policy module. Each call gets a fresh instance of it.
pub struct Policy(Box<dyn Fn() -> Result<Instance> + Send + Sync>);

type Instance = Box<dyn WebAssemblyEngineProvider>;

/// Answers the module's host calls with bytes or with the text of an error.
pub type Host = Arc<dyn Fn(&HostCall) -> Result<Vec<u8>, String> + Send + Sync>;

/// One call from the module to its host.
#[derive(Clone, Debug, PartialEq)]
pub struct HostCall {
    /// As `metadata.yml` spells it, such as `kubernetes/list_resources_all`.
    pub capability: String,
    /// The call's argument.
    pub query: Value,
}

/// What the module made of an admission request.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Answer {
    /// Whether the write goes through.
    pub accepted: bool,
    /// Why it does not.
    pub message: Option<String>,
    /// What is stored in place of the written object.
    pub mutated_object: Option<Value>,
    /// What the writer is shown.
    pub warnings: Option<Vec<String>>,
    /// What the module asked on the way.
    #[serde(skip)]
    pub calls: Vec<HostCall>,
}

impl Policy {
    /// Compiles the module at `path` with wasmtime.
    ///
    /// # Errors
    /// If there is no waPC module there.
    #[cfg(feature = "wasmtime")]
    pub fn load(path: &Path) -> Result<Self> {
        let (builder, module) =
            (wasmtime_provider::WasmtimeEngineProviderBuilder::new(), read(path)?);
        let compiled =
            builder.module_bytes(&module).wasi_params(wapc::WasiParams::default()).build_pre()?;
        Ok(Self(Box::new(move || Ok(Box::new(compiled.rehydrate(None)?)))))
    }

    /// Loads the module at `path` into an interpreter.
    ///
    /// # Errors
    /// If there is no WebAssembly module there.
    pub fn interpret(path: &Path) -> Result<Self> {
        let module = wasmi::Module::new(&wasmi::Engine::default(), read(path)?)?;
        Ok(Self(Box::new(move || Ok(Box::new(Interpreter::new(module.clone()))))))
    }

    /// Calls `validate`, with a [`review`] or with any other bytes.
    ///
    /// # Errors
    /// If the module traps, returns a guest error, or answers something else.
    pub fn validate(&self, payload: &[u8], host: Host) -> Result<Answer> {
        let (answer, calls) = self.call("validate", payload, host)?;
        Ok(Answer { calls, ..answer })
    }

    /// Calls `validate_settings`, and gives the module's message if it refuses them.
    ///
    /// # Errors
    /// As for [`Self::validate`].
    pub fn fault_in_settings(&self, payload: &[u8]) -> Result<Option<String>> {
        #[derive(Deserialize)]
        struct Verdict {
            valid: bool,
            message: Option<String>,
        }
        let no_host: Host = Arc::new(|_| Err("settings are checked without a cluster".into()));
        let (Verdict { valid, message }, _) = self.call("validate_settings", payload, no_host)?;
        Ok((!valid).then(|| message.unwrap_or_default()))
    }

    fn call<T: DeserializeOwned>(
        &self,
        operation: &str,
        payload: &[u8],
        host: Host,
    ) -> Result<(T, Vec<HostCall>)> {
        let (record, recorded) = mpsc::channel();
        let callback = move |_, _: &str, namespace: &str, operation: &str, query: &[u8]| {
            let capability = format!("{namespace}/{operation}");
            let call = HostCall { capability, query: serde_json::from_slice(query)? };
            record.send(call.clone())?;
            Ok(host(&call)?)
        };
        let instance = WapcHost::new(self.0()?, Some(Box::new(callback)))?;
        let response = instance.call(operation, payload)?;
        Ok((serde_json::from_slice(&response)?, recorded.try_iter().collect()))
    }
}

fn read(module: &Path) -> Result<Vec<u8>> {
    fs::read(module)
        .with_context(|| format!("cannot read {}; run `make policy.wasm`", module.display()))
}

/// What the policy server sends for a write of `object`: an UPDATE of `old`, or else a CREATE. With
/// `null` for `object`, it is the DELETE of `old`.
pub fn review(object: &Value, old: Option<&Value>, settings: &Value) -> Value {
    let (operation, named) = match old {
        Some(old) if object.is_null() => ("DELETE", old),
        Some(_) => ("UPDATE", object),
        None => ("CREATE", object),
    };
    let api_version = manifest::text(named, "/apiVersion");
    let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
    json!({
        "settings": settings,
        "request": {
            "kind": { "group": group, "version": version, "kind": named["kind"] },
            "operation": operation,
            "name": named.pointer("/metadata/name"),
            "namespace": named.pointer("/metadata/namespace"),
            "object": object,
            "oldObject": old,
        },
    })
}
