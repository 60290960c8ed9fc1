//! The guides in `docs/`, followed as they are written.

use std::{collections::BTreeSet, fs};

use gateway_cert_support::{
    manifests::{EDGE, NONE, annotation, claim, left},
    objects::{gateway, grant, ours, patched, plain},
};
use gateway_cert_testbed::{
    manifest::{listeners, text},
    rig::{POLICY, Reader, Rig, Traefik, eventually, hostnames, repository, sections},
};
use serde_json::{Value, json};

use crate::attach::route;

pub type Journey = &'static [(&'static str, &'static str)];

/// The README's sections that need no cluster. `make test` and `make e2e-tests` run those.
const ELSEWHERE: Journey =
    &[("README.md", "# gateway-cert-policy"), ("README.md", "Run it with kwctl")];
const README: Journey = &[
    ("README.md", "Pull it from a registry"),
    ("README.md", "Deploy it as a ClusterAdmissionPolicy"),
];
const EXISTING: Journey = &[
    ("docs/guides/existing-gateway.md", "Annotate the wildcard Certificate"),
    ("docs/guides/existing-gateway.md", "Give a routed hostname its own certificate"),
    ("docs/guides/existing-gateway.md", "Let the policy write the wildcard listener"),
];
const CHART: Journey = &[
    ("docs/guides/install.md", "Publish"),
    ("docs/guides/install.md", "Install the chart"),
    ("docs/guides/install.md", "Serve a hostname"),
    ("docs/guides/uninstall.md", "Keep the listeners"),
];
pub const CHART_REMOVAL: Journey = &[("docs/guides/uninstall.md", "Remove the chart")];
const KUSTOMIZE: Journey = &[
    ("docs/guides/install.md", "With kustomize"),
    ("docs/guides/install.md", "Serve a hostname"),
    ("docs/guides/install.md", "Without the companion"),
];
const KUSTOMIZE_REMOVAL: Journey = &[("docs/guides/uninstall.md", "Or remove `deploy/`")];
const OWNER: Journey = &[
    ("docs/reference/cli.md", "plan"),
    ("docs/guides/sharing.md", "The owner gives each team its names"),
];
const TEAM: Journey = &[
    ("docs/guides/sharing.md", "A team claims them"),
    ("docs/guides/sharing.md", "A claim is refused"),
];
const TEAMS: Journey = &[
    ("docs/guides/sharing.md", "The owner makes an exception"),
    ("docs/guides/sharing.md", "The owner takes names back"),
    ("docs/guides/gitops.md", "Flux and kubectl"),
    ("docs/guides/gitops.md", "Helm"),
    ("docs/guides/gitops.md", "Check a pull request"),
    ("docs/guides/gitops.md", "Commit the listeners instead"),
    ("docs/reference/implementations.md", "Traefik"),
];
const TRIAL: Journey = &[
    ("docs/guides/install.md", "Publish"),
    ("docs/guides/migration.md", "Plan"),
    ("docs/guides/migration.md", "Try it"),
];
const TAKEOVER: Journey = &[("docs/guides/migration.md", "Take over")];
const ACME: Journey = &[
    ("docs/guides/sharing.md", "The owner gives each team its names"),
    ("docs/guides/acme.md", "Admit the challenges"),
    ("docs/guides/acme.md", "Redirect to HTTPS"),
];
const RENAME: Journey = &[
    ("docs/guides/rename.md", "Change the Secret"),
    ("docs/guides/rename.md", "Rename a Certificate"),
];
const HANDOVER: Journey = &[("docs/guides/rename.md", "Hand a hostname to another namespace")];
const TAKE_DOWN: Journey = &[("docs/guides/rename.md", "Take a hostname down now")];
const BACK_UP: Journey = &[("docs/guides/restore.md", "Back up")];
const RESTORE: Journey = &[("docs/guides/restore.md", "Restore")];

pub const SELF_SERVICE: Journey = &[
    ("docs/guides/self-service.md", "Turn it on"),
    ("docs/guides/self-service.md", "The owner opens the Gateway"),
    ("docs/guides/self-service.md", "The owner adds a team"),
];
pub const ONE_ROUTE: Journey = &[("docs/guides/self-service.md", "The team writes one route")];
pub const CAN_MOVE: Journey = &[("docs/guides/ingress.md", "See what can move")];
pub const WRITE_THE_ROUTE: Journey = &[("docs/guides/ingress.md", "Write the route")];
pub const DELETE_THE_INGRESS: Journey = &[("docs/guides/ingress.md", "Delete the Ingress")];
pub const BOUGHT: Journey = &[("docs/guides/ingress.md", "A bought certificate")];
pub const CUSTOMERS: Journey = &[("docs/guides/ingress.md", "Customers' domains")];
pub const PUBLISH: Journey = &[("docs/guides/install.md", "Publish")];
pub const GARDENER: Journey = &[("docs/guides/gardener.md", "Register it")];
pub const INSTALL: Journey = &[("docs/guides/install.md", "Install the chart")];
pub const DEDICATED: Journey = &[("docs/guides/hosting.md", "Dedicated")];
pub const STANDALONE: Journey = &[("docs/guides/hosting.md", "Standalone")];
pub const MOVE: Journey = &[("docs/guides/hosting.md", "Move to another host")];
pub const LEAVE_KUBEWARDEN: Journey =
    &[("docs/guides/upgrade.md", "Before Kubewarden's upgrade to 1.37")];
pub const REJOIN_KUBEWARDEN: Journey = &[("docs/guides/upgrade.md", "After Kubewarden's upgrade")];
pub const OVERLAY: Journey = &[("docs/guides/hosting.md", "With kustomize")];
pub const DNS: Journey = &[("docs/guides/dns.md", "Records with external-dns")];
pub const TUNNEL: Journey = &[("docs/guides/dns.md", "A Cloudflare Tunnel")];
pub const LOGIN: Journey = &[("docs/guides/dns.md", "A team asks for a login")];
pub const SETS: Journey = &[("docs/reference/layouts.md", "listener-set")];
pub const EXPOSE: Journey = &[("docs/guides/services.md", "Expose a Service")];
pub const TURN_OFF: Journey = &[("docs/guides/services.md", "Turn it off")];

pub fn travel(reader: &mut Reader, rig: &mut Rig, journey: Journey) {
    for &section in journey {
        reader.follow(rig, section);
    }
}

/// The same, with rights in `namespace` alone.
pub fn travel_as(namespace: &str, reader: &mut Reader, rig: &mut Rig, journey: Journey) {
    reader.account = Some(rig.tenant(namespace));
    travel(reader, rig, journey);
    reader.account = None;
}

pub fn each_command_of_each_guide_is_on_a_journey(_: &mut Rig) {
    let journeys = [
        ELSEWHERE,
        README,
        EXISTING,
        CHART,
        CHART_REMOVAL,
        KUSTOMIZE,
        KUSTOMIZE_REMOVAL,
        OWNER,
        TEAM,
        TEAMS,
        SELF_SERVICE,
        ONE_ROUTE,
        CAN_MOVE,
        WRITE_THE_ROUTE,
        DELETE_THE_INGRESS,
        BOUGHT,
        CUSTOMERS,
        TRIAL,
        TAKEOVER,
        ACME,
        RENAME,
        HANDOVER,
        TAKE_DOWN,
        BACK_UP,
        RESTORE,
        DEDICATED,
        STANDALONE,
        MOVE,
        OVERLAY,
        LEAVE_KUBEWARDEN,
        REJOIN_KUBEWARDEN,
        GARDENER,
        DNS,
        TUNNEL,
        LOGIN,
        SETS,
        EXPOSE,
        TURN_OFF,
    ];
    let followed =
        journeys.concat().into_iter().map(|(page, heading)| (page.into(), heading.into()));
    let guides = fs::read_dir(repository("docs/guides")).unwrap().flatten();
    let guides = guides.map(|it| format!("docs/guides/{}", it.file_name().display()));
    let reference =
        ["cli", "implementations", "layouts"].map(|it| format!("docs/reference/{it}.md"));
    let written = guides.chain(reference).chain(["README.md".into()]).flat_map(|page| {
        sections(&page).into_iter().map(move |(heading, _)| (page.clone(), heading))
    });
    assert_eq!(followed.collect::<BTreeSet<_>>(), written.collect());
}

pub fn the_readme_pushes_pulls_and_deploys_the_module(rig: &mut Rig) {
    let own = json!({ "module": null, "settings": null });
    let shipped = patched(rig.get(POLICY)["spec"].take(), &own);
    rig.undeploy();
    let mut reader = Reader::new(rig);
    reader.start_registry(rig);
    travel(&mut reader, rig, README);
    reader.run(rig, r#"cmp pulled/annotated-policy.wasm "$CHECKOUT/annotated-policy.wasm""#);
    assert_eq!(patched(rig.get(POLICY)["spec"].take(), &own), shipped);

    rig.kubectl("label namespace shop tenant=true");
    rig.apply(&[claim("shop/web", &["www.shop.example.com"])]);
    rig.await_policy_cache();
    rig.apply(&[gateway(&json!({}))]);
    assert_eq!(rig.served("edge"), ["www.shop.example.com"]);
}

pub fn a_hand_written_listener_and_its_routes_go_on_serving(rig: &mut Rig) {
    let http = json!({ "name": "http", "port": 80, "protocol": "HTTP" });
    let mut https = left("https", "*.example.com", &json!({ "name": "wild-tls" }));
    https["allowedRoutes"] = json!({ "namespaces": { "from": "All" } });
    let parent = json!({ "namespace": "infra", "name": "edge", "sectionName": "https" });
    let route = json!({ "spec": { "hostnames": ["shop.example.com"], "parentRefs": [parent] } });
    rig.apply(&[
        patched(plain("HTTPRoute", "shop/web"), &route),
        gateway(&json!({ "spec": { "listeners": [http, https] } })),
        patched(claim("infra/wild", &["*.example.com"]), &annotation("gateway-name", Value::Null)),
    ]);
    let mut reader = Reader::new(rig);
    rig.set_ready("certificate wild -n infra", "True");
    rig.give_addresses();
    let (annotate, rest) = EXISTING.split_at(1);
    travel(&mut reader, rig, annotate);
    eventually(|| rig.reasons("certificate wild -n infra"), ["Served"]);
    assert_eq!(rig.get(EDGE)["metadata"]["generation"], 1);

    reader.has_issuer = true;
    travel(&mut reader, rig, rest);
    assert_eq!(rig.served("edge"), ["*.example.com", "shop.example.com"]);

    let on_443 = json!([{ "namespace": "infra", "name": "edge", "port": 443 }]);
    rig.patch("httproute web -n shop", &json!({ "spec": { "parentRefs": on_443 } }));
    rig.await_quiet();
    let slip = format!("annotate {EDGE} {}=8443", ours("port"));
    let refusal = rig.try_kubectl(&slip, "").stderr;
    assert!(refusal.contains("denied the request: RoutesWouldDetach"), "{refusal}");
}

/// Installs into a bare cluster, serves a hostname, and uninstalls.
fn install_and_remove(rig: &mut Rig, reader: &mut Reader, install: Journey, remove: Journey) {
    rig.undeploy();
    travel(reader, rig, install);
    let module = format!(
        "registry://{}/gateway-cert-policy:v{}",
        reader.registry,
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(rig.get(POLICY)["spec"]["module"], module);
    let before = rig.get("gateway edge -n demo");
    assert_eq!(hostnames(&before), ["app.example.com"]);

    travel(reader, rig, remove);
    let ours = "clusteradmissionpolicies,clusterroles,clusterrolebindings,deployments";
    assert_eq!(
        rig.kubectl(&format!("get {ours} -A -l app.kubernetes.io/name=gateway-cert-policy")),
        ""
    );
    assert_eq!(rig.get("gateway edge -n demo"), before);
}

pub fn the_chart_is_published_installed_and_removed(rig: &mut Rig) {
    let mut reader = Reader::new(rig);
    reader.start_registry(rig);
    install_and_remove(rig, &mut reader, CHART, CHART_REMOVAL);

    // What was saved brings the listener back, with no policy to help.
    reader.run(rig, "kubectl delete -n demo gtw/edge && kubectl apply -f gateways.yaml");
    assert_eq!(hostnames(&rig.get("gateway edge -n demo")), ["app.example.com"]);
}

pub fn kustomize_installs_and_removes_it(rig: &mut Rig) {
    install_and_remove(rig, &mut Reader::new(rig), KUSTOMIZE, KUSTOMIZE_REMOVAL);
}

pub fn teams_share_a_gateway_that_is_kept_in_git(rig: &mut Rig) {
    let mut reader = Reader::new(rig);
    reader.has_issuer = true;
    travel(&mut reader, rig, OWNER);
    travel_as("shop", &mut reader, rig, TEAM);
    travel(&mut reader, rig, TEAMS);
    assert_eq!(rig.served("edge"), ["www.shop.example.com"]);
    assert_eq!(listeners(&rig.get(EDGE))[1]["port"], 8443);
    rig.assert_nothing_was_dropped();
}

pub fn the_operator_is_replaced_with_no_listener_dropped(rig: &mut Rig) {
    rig.undeploy();
    rig.apply(&[
        claim("infra/app", &["app.example.com"]),
        claim("shop/web", &["shop.example.com"]),
        grant("shop/by-hand", &json!({})),
        gateway(&json!({ "spec": { "listeners": [
            { "name": "http", "port": 80, "protocol": "HTTP" },
            left("auto-app-app-example-com", "app.example.com", &json!({ "name": "app-tls" })),
            left("auto-web-shop-example-com", "shop.example.com", &json!({ "name": "web-tls", "namespace": "shop" })),
        ] } })),
    ]);
    let mut reader = Reader::new(rig);
    reader.start_registry(rig);
    travel(&mut reader, rig, TRIAL);
    eventually(|| rig.reasons("certificate app -n infra"), ["NotIssued"]);
    rig.patch(EDGE, &json!({}));
    assert_eq!(rig.actions(), NONE);
    assert_eq!(rig.get(EDGE)["metadata"]["generation"], 1);

    travel(&mut reader, rig, TAKEOVER);
    let after = rig.get(EDGE);
    assert_eq!(text(&listeners(&after)[2], "/allowedRoutes/namespaces/from"), "Selector");
    assert_eq!(rig.granted(), ["shop/", "shop/web-tls"]);
    rig.assert_nothing_was_dropped();
}

pub fn only_a_tenants_challenge_goes_before_the_redirect(rig: &mut Rig) {
    const HOSTNAME: &str = "www.shop.example.com";
    const PATH: &str = "/.well-known/acme-challenge/token";
    let challenge = json!({
        "metadata": { "labels": { "acme.cert-manager.io/http01-solver": "true" } },
        "spec": {
            "hostnames": [HOSTNAME],
            "parentRefs": [{ "kind": "Gateway", "namespace": "infra", "name": "edge", "port": 80 }],
            "rules": [{
                "matches": [{ "path": { "type": "Exact", "value": PATH } }],
                "backendRefs": [{ "name": "solver", "port": 8089 }],
            }],
        },
    });
    let traefik = Traefik::start(rig);
    let (mut reader, (open, acme)) = (Reader::new(rig), ACME.split_at(1));
    travel(&mut reader, rig, open);
    // One route is there before the guide is followed, and one comes after it.
    rig.apply(&[route("shop", HOSTNAME, None)]);
    travel(&mut reader, rig, acme);
    rig.apply(&[route("blog", "www.blog.example.com", None)]);
    rig.apply(&[patched(plain("HTTPRoute", "shop/solver"), &challenge)]);

    // Traefik's entry point is not on port 80.
    let set_port = |object: &str, list: &str, index: usize| {
        let pointer = format!("/spec/{list}/{index}/port");
        let patch = json!([{ "op": "replace", "path": pointer, "value": traefik.http }]);
        rig.kubectl(&format!("patch {object} --type json -p {patch}"));
    };
    set_port("httproute redirect -n infra", "parentRefs", 0);
    set_port("httproute solver -n shop", "parentRefs", 0);
    set_port(EDGE, "listeners", 0);
    // 500 is the answer of the challenge's route, whose solver does not run.
    eventually(|| ["/", PATH].map(|it| traefik.status(HOSTNAME, it)), [Some(301), Some(500)]);
    let others = ["www.blog.example.com", "www.example.org"];
    assert_eq!(others.map(|it| traefik.status(it, "/")), [Some(301), Some(404)]);
    let plain_text = rig.try_apply_as(&rig.tenant("blog"), &route("blog", others[0], Some("http")));
    plain_text.assert_rejected("PlainText");
}

pub fn a_hostname_is_renamed_handed_over_restored_and_taken_down(rig: &mut Rig) {
    let route = json!({ "spec": {
        "hostnames": ["shop.example.com"],
        "parentRefs": [{ "namespace": "infra", "name": "edge", "port": 443 }],
        "rules": [{ "backendRefs": [{ "name": "web", "port": 80 }] }],
    } });
    rig.configure(&json!({ "gracePeriodSeconds": 2 }));
    rig.apply(&[claim("shop/web", &["shop.example.com"])]);
    rig.await_policy_cache();
    rig.apply(&[
        gateway(&annotation("allowed-namespaces", "*={namespace}.example.com")),
        patched(plain("HTTPRoute", "shop/web"), &route),
    ]);
    let mut reader = Reader::new(rig);
    reader.has_issuer = true;
    travel_as("shop", &mut reader, rig, RENAME);
    travel(&mut reader, rig, HANDOVER);
    eventually(|| rig.granted(), ["blog/store-tls"]);

    rig.configure(&json!({ "gracePeriodSeconds": 600 }));
    let before = rig.get(EDGE)["spec"].take();
    travel(&mut reader, rig, BACK_UP);
    reader.has_issuer = false;
    reader.run(rig, "kubectl delete -f gateways.yaml -f tenants.yaml");
    travel(&mut reader, rig, RESTORE);
    assert_eq!(rig.get(EDGE)["spec"], before);

    travel(&mut reader, rig, TAKE_DOWN);
    assert_eq!(rig.served("edge"), NONE);
}
