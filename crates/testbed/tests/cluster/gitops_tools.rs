//! Flux and Argo CD keep a Gateway or a route from Git, and find no drift in what the policy adds.

use std::{env, fs};

use gateway_cert_support::{
    manifests::{EDGE, annotation, claim, edge, web},
    objects::{patched, plain},
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{
        Companion, EnvoyGateway, FileServer, Ran, Rig, condition, eventually,
        process::{Process, free_port},
        repository, source, until,
    },
};
use serde_json::{Value, json};

use crate::attach::{parents, route};

fn shell(rig: &Rig, script: &str) -> String {
    Ran::of(rig.command("sh -ec").arg(script)).succeeded().stdout
}

/// The test does what source-controller would: it serves the files, and reports that on the source.
fn publish_artifact(rig: &Rig, manifest: &Value) -> FileServer {
    rig.write("artifact/manifest.yaml", manifest.to_string());
    let sum = shell(rig, "tar -czf git.tgz -C artifact . && sha256sum git.tgz | cut -c1-64");
    let server = FileServer::start(fs::read(rig.folder.join("git.tgz")).unwrap());
    rig.apply(&[json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository",
        "metadata": { "name": "git", "namespace": "infra" },
        "spec": { "interval": "1h", "url": "https://git.example.com/it" },
    })]);
    let artifact = json!({
        "url": server.url, "path": "git.tgz", "digest": format!("sha256:{}", sum.trim()),
        "revision": "main", "lastUpdateTime": "2026-01-01T00:00:00Z",
    });
    rig.patch(
        "gitrepository git -n infra --subresource=status",
        &json!({ "status": { "artifact": artifact } }),
    );
    server
}

/// Its kustomize-controller, and the Kustomization `edge` for `manifest`.
fn start_flux(rig: &Rig, manifest: &Value, checks_health: bool) -> (Process, FileServer) {
    for project in ["kustomize-controller", "source-controller"] {
        rig.install(&source(&format!("{project}/config/crd/bases")).unwrap());
    }
    let artifact = publish_artifact(rig, manifest);
    let flux = rig.spawn(&format!(
        "kustomize-controller --metrics-addr=127.0.0.1:{} --health-addr=127.0.0.1:{}",
        free_port(),
        free_port()
    ));
    rig.apply(&[json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization",
        "metadata": { "name": "edge", "namespace": "infra" },
        "spec": { "interval": "1s", "prune": true, "wait": checks_health, "sourceRef": { "kind": "GitRepository", "name": "git" } },
    })]);
    (flux, artifact)
}

pub fn flux_finds_no_drift(rig: &mut Rig) {
    let rig = &rig.another("flux");
    let (_companion, (flux, _artifact)) =
        (Companion::start(rig, ""), start_flux(rig, &edge(), false));
    let count =
        |outcome: &str| flux.log().matches(&format!(r#""Gateway/infra/edge":"{outcome}""#)).count();
    until(|| count("created") == 1);
    rig.apply(&[web()]);
    eventually(|| rig.served("edge"), ["shop.test"]);
    let before = count("unchanged");
    until(|| count("unchanged") > before + 3);
    assert_eq!(count("configured"), 0);

    // Real drift is still undone, and costs no listener.
    let port = json!([{ "op": "replace", "path": "/spec/listeners/0/port", "value": 81 }]);
    rig.kubectl(&format!("patch {EDGE} --type=json -p {port}"));
    eventually(|| rig.get(EDGE)["spec"]["listeners"][0]["port"].take(), 80);
    rig.assert_nothing_was_dropped();
}

/// Its repository server and application controller, and the Application `edge` for a repository here.
fn start_argo_cd(rig: &Rig, manifest: &Value) -> [Process; 3] {
    for kind in ["application", "appproject", "applicationset"] {
        rig.install(&source(&format!("argo-cd/manifests/crds/{kind}-crd.yaml")).unwrap());
    }
    rig.write("git/manifest.json", manifest.to_string());
    shell(
        rig,
        "cd git; git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm edge",
    );
    let metadata = |name| json!({ "name": name, "namespace": "default", "labels": { "app.kubernetes.io/part-of": "argocd" } });
    let (api, any) = ("argoproj.io/v1alpha1", json!([{ "server": "*", "namespace": "*" }]));
    rig.apply(&[
        json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata("argocd-cm") }),
        json!({ "apiVersion": "v1", "kind": "Secret", "metadata": metadata("argocd-secret"), "stringData": { "server.secretkey": "test" } }),
        json!({ "apiVersion": api, "kind": "AppProject", "metadata": metadata("default"), "spec": { "sourceRepos": ["*"], "destinations": any } }),
        json!({ "apiVersion": api, "kind": "Application", "metadata": metadata("edge"), "spec": {
            "project": "default",
            "source": { "repoURL": format!("file://{}/git", rig.folder.display()), "path": "." },
            "destination": { "server": "https://kubernetes.default.svc", "namespace": "infra" },
            "syncPolicy": { "automated": {} },
        } }),
    ]);
    let argocd = |name: &str, flags: &str| {
        let mut command = rig.command(&format!("argocd --redis=127.0.0.1:6379 {flags}"));
        command.envs([
            ("ARGOCD_BINARY_NAME", name),
            ("ARGOCD_FAKE_IN_CLUSTER", "true"),
            ("ARGOCD_GPG_ENABLED", "false"),
        ]);
        // Its image has these scripts on PATH.
        let path =
            format!("{}:{}", source("argo-cd/hack").unwrap().display(), env::var("PATH").unwrap());
        command.env("PATH", path).env("ARGOCD_ASK_PASS_SOCK", "ask-pass.sock");
        Process::start(command.env("TMPDIR", &rig.folder), rig.folder.join(format!("{name}.log")))
    };
    [
        rig.spawn("redis-server --bind 127.0.0.1"),
        argocd("argocd-repo-server", "--address=127.0.0.1 --port=8091 --metrics-address=127.0.0.1"),
        argocd(
            "argocd-application-controller",
            "--repo-server=127.0.0.1:8091 --app-resync=2 --app-resync-jitter=0",
        ),
    ]
}

fn application_status(rig: &Rig, pointer: &str) -> String {
    text(&rig.get("application edge"), pointer).to_owned()
}

/// The Application's sync status once it has been compared under these options.
fn compare(rig: &Rig, options: &str) -> String {
    let annotations = json!({ "argocd.argoproj.io/compare-options": options, "argocd.argoproj.io/refresh": "hard" });
    rig.patch("application edge", &json!({ "metadata": { "annotations": annotations } }));
    until(|| {
        application_status(rig, "/metadata/annotations/argocd.argoproj.io~1refresh").is_empty()
    });
    application_status(rig, "/status/sync/status")
}

fn options_of_the_guide() -> String {
    let guide = fs::read_to_string(repository("docs/guides/gitops.md")).unwrap();
    guide.split_once("compare-options: ").unwrap().1.lines().next().unwrap().into()
}

pub fn argo_cd_is_in_sync_with_a_server_side_diff(rig: &mut Rig) {
    let rig = &rig.another("argo-cd");
    let (_companion, _argo_cd) = (Companion::start(rig, ""), start_argo_cd(rig, &edge()));
    let status = |pointer| application_status(rig, pointer);
    eventually(|| status("/status/sync/status"), "Synced");
    rig.apply(&[web()]);
    eventually(|| rig.served("edge"), ["shop.test"]);
    eventually(|| status("/status/sync/status"), "OutOfSync");

    let options = ["", "ServerSideDiff=true", &options_of_the_guide()];
    assert_eq!(options.map(|it| compare(rig, it)), ["OutOfSync", "Synced", "Synced"]);
    rig.assert_nothing_was_dropped();

    let unresolved = json!({
        "type": "ResolvedRefs", "status": "False", "reason": "InvalidCertificateRef", "message": "no Secret",
        "lastTransitionTime": "2026-01-01T00:00:00Z",
    });
    let listeners: Value = json!([{ "name": "auto-web-shop-test", "attachedRoutes": 0, "supportedKinds": [], "conditions": [unresolved] }]);
    rig.patch(
        &format!("{EDGE} --subresource=status"),
        &json!({ "status": { "conditions": [], "listeners": listeners } }),
    );
    eventually(|| status("/status/health/status"), "Degraded");
}

/// Argo CD has shop's route, and Flux blog's. Envoy Gateway writes the status that health goes by.
pub fn both_find_an_attached_route_synced_and_healthy(rig: &mut Rig) {
    let rig = &rig.another("gitops-routes");
    let (_envoy_gateway, _companion) = (EnvoyGateway::start(rig), Companion::start(rig, ""));
    let gateway = patched(EnvoyGateway::edge(), &annotation("layout", "listener-set"));
    rig.apply(&[gateway, plain("Service", "shop/web"), plain("Service", "blog/web")]);
    let _argo_cd = start_argo_cd(rig, &route("shop", "shop.test", None));
    let (flux, _artifact) = start_flux(rig, &route("blog", "blog.test", None), true);
    let routes = ["httproute web -n shop", "httproute web -n blog"];
    until(|| routes.iter().all(|it| rig.find(it).is_some()));
    assert_eq!(compare(rig, &options_of_the_guide()), "Synced");

    rig.apply(&[web(), claim("blog/web", &["blog.test"])]);
    rig.issue_all();
    eventually(|| routes.map(|it| parents(rig, it)), [["auto-web-edge"]; 2]);
    let generations = || routes.map(|it| rig.get(it)["metadata"]["generation"].take());
    let attached = generations();

    assert_eq!(compare(rig, &options_of_the_guide()), "Synced");
    eventually(|| application_status(rig, "/status/health/status"), "Healthy");
    let count =
        |outcome| flux.log().matches(&format!(r#""HTTPRoute/blog/web":"{outcome}""#)).count();
    let before = count("unchanged");
    until(|| count("unchanged") > before + 3);
    eventually(
        || condition(&rig.get("kustomization edge -n infra"), "Healthy")["status"].clone(),
        "True",
    );
    assert_eq!((count("configured"), generations()), (0, attached));
    assert_eq!(compare(rig, ""), "OutOfSync");
}
