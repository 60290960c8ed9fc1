//! A manifest that knows nothing of managed listeners costs none of them.

use gateway_cert_support::{
    manifests::{EDGE, annotation, claim, edge, web},
    objects::patched,
};
use gateway_cert_testbed::rig::{Companion, Ran, Rig, eventually};
use serde_json::{Value, json};

/// Installs `edge` with `write`, has it gain listeners, and writes it again: as it is, then changed.
fn survives(rig: &Rig, write: impl Fn(&Value)) {
    let _companion = Companion::start(rig, "");
    write(&edge());
    rig.apply(&[web(), claim("infra/app", &["app.test"])]);
    eventually(|| rig.served("edge"), ["app.test", "shop.test"]);
    let generation = || rig.get(EDGE)["metadata"]["generation"].as_u64().unwrap();
    let before = generation();

    write(&edge());
    write(&edge());
    assert_eq!(generation(), before);

    let moved = json!({ "name": "web", "port": 8080, "protocol": "HTTP" });
    write(&patched(edge(), &json!({ "spec": { "listeners": [moved] } })));
    assert_eq!(
        (generation(), &rig.get(EDGE)["spec"]["listeners"][0]["port"]),
        (before + 1, &json!(8080))
    );
    rig.assert_nothing_was_dropped();
}

/// Applies, and then finds no difference.
fn apply_and_diff(rig: &Rig, flag: &str, manifest: &Value) {
    rig.send(&format!("apply {flag}"), manifest);
    assert_eq!(rig.send(&format!("diff {flag}"), manifest).stdout, "");
}

pub fn client_side_apply_and_diff_keep_the_listeners(rig: &mut Rig) {
    survives(rig, |manifest| apply_and_diff(rig, "", manifest));
}

pub fn server_side_apply_and_diff_keep_the_listeners(rig: &mut Rig) {
    survives(rig, |manifest| apply_and_diff(rig, "--server-side", manifest));
}

pub fn replace_keeps_the_listeners(rig: &mut Rig) {
    rig.send("create", &edge());
    survives(rig, |manifest| drop(rig.send("replace", manifest)));
}

pub fn helm_upgrade_keeps_the_listeners(rig: &mut Rig) {
    rig.write("chart/Chart.yaml", "{apiVersion: v2, name: edge, version: 1.0.0}");
    survives(rig, |manifest| {
        rig.write("chart/templates/gateway.yaml", manifest.to_string());
        Ran::of(&mut rig.command("helm upgrade --install edge ./chart -n infra")).succeeded();
    });
}

pub fn warnings_and_rejections_reach_kubectls_stderr(rig: &mut Rig) {
    rig.apply(&[claim("infra/app", &["app.test", "bad_name.test"])]);
    rig.await_policy_cache();
    let stderr = rig.send("apply", &edge()).stderr;
    let warning =
        r#"Warning: InvalidHostname: Certificate infra/app gets no listener for "bad_name.test""#;
    assert!(stderr.starts_with(warning), "{stderr}");

    let ran = rig.try_kubectl("apply -f -", patched(edge(), &annotation("port", "https")));
    ran.assert_rejected("denied the request: InvalidAnnotation: ");
}
