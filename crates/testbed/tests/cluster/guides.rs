//! The guides in `docs/`, followed as they are written.

use std::collections::BTreeSet;

use gateway_cert_support::{
    manifests::{EDGE, NONE, claim, left},
    objects::{gateway, grant},
};
use gateway_cert_testbed::{
    manifest::{listeners, text},
    rig::{POLICY, Reader, Rig, eventually, hostnames, sections},
};
use serde_json::json;

type Journey = &'static [(&'static str, &'static str)];

const PAGES: [&str; 9] = [
    "cli.md",
    "gitops.md",
    "implementations.md",
    "install.md",
    "layouts.md",
    "migration.md",
    "services.md",
    "sharing.md",
    "uninstall.md",
];

const CHART: Journey = &[
    ("install.md", "Publish"),
    ("install.md", "Install the chart"),
    ("install.md", "Serve a hostname"),
    ("uninstall.md", "Keep the listeners"),
];
const CHART_REMOVAL: Journey = &[("uninstall.md", "Remove the chart")];
const KUSTOMIZE: Journey = &[
    ("install.md", "With kustomize"),
    ("install.md", "Serve a hostname"),
    ("install.md", "Without the companion"),
];
const KUSTOMIZE_REMOVAL: Journey = &[("uninstall.md", "Or remove `deploy/`")];
const TEAMS: Journey = &[
    ("cli.md", "plan"),
    ("sharing.md", "The owner gives each team its names"),
    ("sharing.md", "A team claims them"),
    ("sharing.md", "A claim is refused"),
    ("sharing.md", "The owner takes names back"),
    ("gitops.md", "Flux and kubectl"),
    ("gitops.md", "Helm"),
    ("gitops.md", "Check a pull request"),
    ("gitops.md", "Commit the listeners instead"),
    ("implementations.md", "Traefik"),
];
const TRIAL: Journey =
    &[("install.md", "Publish"), ("migration.md", "Plan"), ("migration.md", "Try it")];
const TAKEOVER: Journey = &[("migration.md", "Take over")];

pub const SETS: Journey = &[("layouts.md", "listener-set")];
pub const EXPOSE: Journey = &[("services.md", "Expose a Service")];
pub const TURN_OFF: Journey = &[("services.md", "Turn it off")];

pub fn travel(reader: &mut Reader, rig: &mut Rig, journey: Journey) {
    for &section in journey {
        reader.follow(rig, section);
    }
}

pub fn each_command_of_each_guide_is_on_a_journey(_: &mut Rig) {
    let journeys = [
        CHART,
        CHART_REMOVAL,
        KUSTOMIZE,
        KUSTOMIZE_REMOVAL,
        TEAMS,
        TRIAL,
        TAKEOVER,
        SETS,
        EXPOSE,
        TURN_OFF,
    ];
    let followed = journeys.concat().into_iter().map(|(page, heading)| (page, heading.to_owned()));
    let written = |page| sections(page).into_iter().map(move |(heading, _)| (page, heading));
    assert_eq!(followed.collect::<BTreeSet<_>>(), PAGES.into_iter().flat_map(written).collect());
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
    travel(&mut Reader::new(rig), rig, TEAMS);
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
    eventually(|| rig.reasons("certificate app -n infra"), ["Served"]);
    rig.patch(EDGE, &json!({}));
    assert_eq!(rig.actions(), NONE);
    assert_eq!(rig.get(EDGE)["metadata"]["generation"], 1);

    travel(&mut reader, rig, TAKEOVER);
    let after = rig.get(EDGE);
    assert_eq!(text(&listeners(&after)[2], "/allowedRoutes/namespaces/from"), "Selector");
    assert_eq!(rig.granted(), ["shop/", "shop/web-tls"]);
    rig.assert_nothing_was_dropped();
}
