//! `gateway-cert plan` says what the module does, for each write of seeded random histories.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    fs,
    path::Path,
    process::Command,
    sync::{Arc, Mutex},
};

use axum::{Router, http::Uri};
use gateway_cert_support::{
    FakeCluster,
    objects::{self, grant, patched},
    writes,
};
use gateway_cert_testbed::{
    Answer, host,
    manifest::{listeners, text},
    review,
};
use proptest::{
    collection::vec,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{net::TcpListener, runtime::Runtime};

use crate::validate;

/// Lists its objects to anyone, two at a time.
struct ApiServer {
    objects: Arc<Mutex<Vec<Value>>>,
    folder: TempDir,
    _runtime: Runtime,
}

#[test]
fn plan_and_the_module_agree_on_manifests_and_on_a_cluster() {
    let settings = vec![
        json!(null),
        json!({ "allowedNamespaces": ["shop", "team-*=*.example.com"], "maxNameLength": 20 }),
        json!({ "classes": { "main": { "waitForIssuance": true, "allowedNamespaces": "*" } } }),
        json!({ "certificateSelector": "team!=blog", "allowedNamespaces": "*=*", "port": 8443 }),
        json!({ "layout": "shared", "allowedNamespaces": "*" }),
        json!({ "profile": "f5", "checks": "deny", "allowedNamespaces": "shop" }),
    ];
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    // Each write costs two processes.
    let config = Config { cases: config.cases / 8, max_shrink_iters: 100, ..config };
    let (server, seen) = (ApiServer::start(), RefCell::new(BTreeSet::new()));

    let histories = (writes::steps(), vec(select(settings), 10));
    let result = TestRunner::new(config).run(&histories, |(steps, settings)| {
        let mut stored = None;
        for (write, settings) in writes::writes(steps).iter().zip(&settings) {
            let report = compare(&server, write, settings, &mut stored);
            let met = ["added", "changed", "removed", "refusals"].into_iter();
            let met = met.filter(|key| report[key] != json!([])).chain([text(&report, "/verdict")]);
            seen.borrow_mut().extend(met.map(String::from));
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    let seen = Vec::from_iter(seen.into_inner()).join(" ");
    assert_eq!(seen, "Changed Rejected Unchanged added changed refusals removed");
}

/// Plans one write both ways, stores what the module admits, and gives the second report.
fn compare(
    server: &ApiServer,
    write: &writes::Write,
    settings: &Value,
    stored: &mut Option<Value>,
) -> Value {
    let manifest = objects::gateway(&write.object);
    let written = defaulted(&manifest);
    let mut others: Vec<_> = write.certificates.iter().map(certificate).collect();
    others.extend([grant("shop/all", &json!({})), policy(settings)]);
    let admit = |old: Option<&Value>| {
        let request = review(&written, old, settings).to_string();
        validate(request.as_bytes(), host(FakeCluster::of(others.clone())))
    };

    let planned = server.plan(others.iter().chain([&manifest]), &[]);
    assert_agree(&planned, &admit(None), &written, Some(&written));

    *server.objects.lock().unwrap() = others.iter().chain(&*stored).cloned().collect();
    // Git also has the Certificates, without their age and status.
    let unstored = json!({
        "metadata": { "creationTimestamp": null, "deletionTimestamp": null, "generation": null },
        "status": null,
    });
    let in_git = write.certificates.iter().map(|cert| patched(certificate(cert), &unstored));
    let in_git: Vec<_> = in_git.step_by(2).chain([manifest]).collect();
    let planned = server.plan(&in_git, &["--kubeconfig=config"]);
    let answer = admit(stored.as_ref());
    assert_agree(&planned, &answer, &written, stored.as_ref());
    if answer.accepted {
        *stored = answer.mutated_object.or(Some(written));
    }
    planned.1
}

fn assert_agree(
    (status, report): &(i32, Value),
    answer: &Answer,
    written: &Value,
    stored: Option<&Value>,
) {
    if let Some(message) = &answer.message {
        return assert_eq!((*status, text(report, "/rejection/message")), (2, message.as_str()));
    }
    let after = answer.mutated_object.as_ref().unwrap_or(written);
    let (before, after) = (stored.map_or(&[][..], listeners), listeners(after));
    assert_eq!((*status, &report["listeners"]), (i32::from(before != after), &json!(after)));
    assert_eq!(report["slots"]["used"], after.len());

    let list = |key: &str| report[key].as_array().unwrap().iter();
    let set = |listeners: &mut dyn Iterator<Item = &Value>| -> BTreeSet<_> {
        listeners.map(Value::to_string).collect()
    };
    let gained = set(&mut list("added").chain(list("changed").map(|change| &change["after"])));
    let dropped = set(&mut list("removed").chain(list("changed").map(|change| &change["before"])));
    assert_eq!(gained, set(&mut after.iter().filter(|listener| !before.contains(listener))));
    assert_eq!(dropped, set(&mut before.iter().filter(|listener| !after.contains(listener))));

    // Admission cannot see what the selector hides, and carries only so many warnings.
    let findings = list("refusals").chain(list("warnings"));
    let reported = findings.filter(|finding| finding["reason"] != "NotSelected");
    let reported: BTreeSet<_> = reported.map(|finding| text(finding, "/message")).collect();
    let mut warned: BTreeSet<_> = answer.warnings.iter().flatten().map(String::as_str).collect();
    let is_cut = warned.extract_if(.., |line| line.starts_with("More: ")).count() > 0;
    assert!(
        reported == warned || (is_cut && reported.is_superset(&warned)),
        "{reported:#?} {warned:#?}"
    );
}

/// What the API server makes of a Gateway before admission.
fn defaulted(gateway: &Value) -> Value {
    let listener = |written: &Value| {
        let mut listener =
            patched(json!({ "allowedRoutes": { "namespaces": { "from": "Same" } } }), written);
        if let Some(reference) = listener.pointer_mut("/tls/certificateRefs/0") {
            *reference = patched(json!({ "group": "", "kind": "Secret" }), reference);
            listener["tls"]["mode"] = "Terminate".into();
        }
        listener
    };
    let listeners: Vec<_> = listeners(gateway).iter().map(listener).collect();
    patched(gateway.clone(), &json!({ "spec": { "listeners": listeners } }))
}

fn certificate(cert: &writes::Cert) -> Value {
    let metadata = json!({ "labels": { "team": cert.namespace } });
    patched(cert.json(), &json!({ "metadata": metadata }))
}

fn policy(settings: &Value) -> Value {
    json!({
        "apiVersion": "policies.kubewarden.io/v1", "kind": "ClusterAdmissionPolicy",
        "metadata": { "name": "gateway-cert-policy" }, "spec": { "settings": settings },
    })
}

impl ApiServer {
    fn start() -> Self {
        let (runtime, folder) = (Runtime::new().unwrap(), TempDir::new().unwrap());
        let socket = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let cluster = json!({ "server": format!("http://{}", socket.local_addr().unwrap()) });
        let config = json!({
            "current-context": "test",
            "clusters": [{ "name": "test", "cluster": cluster }],
            "contexts": [{ "name": "test", "context": { "cluster": "test" } }],
        });
        fs::write(folder.path().join("config"), config.to_string()).unwrap();

        let objects = Arc::<Mutex<Vec<Value>>>::default();
        let served = objects.clone();
        let handler = async move |uri: Uri| answer(&served.lock().unwrap(), &uri).to_string();
        runtime.spawn(axum::serve(socket, Router::new().fallback(handler)).into_future());
        Self { objects, folder, _runtime: runtime }
    }

    /// The exit status, and the report on `infra/edge`.
    fn plan<'a>(
        &self,
        manifests: impl IntoIterator<Item = &'a Value>,
        flags: &[&str],
    ) -> (i32, Value) {
        let list =
            json!({ "apiVersion": "v1", "kind": "List", "items": Vec::from_iter(manifests) });
        fs::write(self.folder.path().join("in.json"), list.to_string()).unwrap();
        let mut command =
            Command::new(Path::new(env!("CARGO_BIN_EXE_demo")).with_file_name("gateway-cert"));
        command.env_clear().current_dir(&self.folder).args(["plan", "-ojson", "-fin.json"]);
        let output = command.args(flags).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout)
            .unwrap_or_else(|_| panic!("{}", output.stderr.escape_ascii()));
        assert_eq!(report["gateways"][0]["gateway"], "infra/edge");
        (output.status.code().unwrap(), report["gateways"][0].clone())
    }
}

fn answer(objects: &[Value], uri: &Uri) -> Value {
    let is_asked_for = |object: &&Value| {
        let plural = format!("{}s", text(object, "/kind").to_lowercase()).replace("cys", "cies");
        uri.path().starts_with(&format!("/apis/{}/{plural}", text(object, "/apiVersion")))
    };
    if uri.path() == "/apis" {
        let version = json!({ "groupVersion": "policies.kubewarden.io/v1", "version": "v1" });
        return json!({ "groups": [{ "name": "policies.kubewarden.io", "versions": [version] }] });
    }
    if uri.path() == "/apis/policies.kubewarden.io/v1" {
        let resource =
            json!({ "name": "clusteradmissionpolicies", "kind": "ClusterAdmissionPolicy" });
        return json!({ "resources": [resource] });
    }
    let found: Vec<_> = objects.iter().filter(is_asked_for).collect();
    if uri.path().ends_with("/gateway-cert-policy") {
        return found[0].clone();
    }
    let token =
        uri.query().unwrap_or_default().split('&').find_map(|pair| pair.strip_prefix("continue="));
    let start = token.map_or(0, |token| token.parse().unwrap());
    let next = if start + 2 < found.len() { (start + 2).to_string() } else { String::new() };
    let items: Vec<_> = found.iter().skip(start).take(2).collect();
    json!({ "metadata": { "continue": next }, "items": items })
}
