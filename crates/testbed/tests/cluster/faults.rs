//! Each part fails in turn, and no served hostname is dropped.

use std::collections::BTreeSet;

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, burst, claim, edge, web},
    objects::{gateway, patched},
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{Companion, POLICY, Ran, Rig, eventually, list, repository, until},
};
use serde_json::{Value, json};

const LEASE: &str = "lease gateway-cert -n gateway-cert-system";

/// Has the first `count` Certificates of a burst served.
fn serve(rig: &Rig, count: usize) {
    rig.apply_working(edge(), &burst(0..count));
    eventually(|| rig.served("edge").len(), count);
}

/// The cluster reaches the plan for `count` Certificates, has reported each once, and then is quiet.
#[track_caller]
fn assert_converges(rig: &Rig, count: usize) {
    eventually(|| (rig.served("edge").len(), rig.granted().len()), (count, count));
    let reported = || rig.all("events --field-selector=reason=Served");
    let uid = |event: &Value| text(event, "/involvedObject/uid").to_owned();
    let certificates = || reported().iter().map(uid).collect::<BTreeSet<_>>();
    eventually(|| certificates().len(), count);
    rig.assert_no_write(|| ());
    assert_eq!(reported().len(), count);
    rig.assert_nothing_was_dropped();
}

pub fn a_companion_killed_in_a_burst_is_made_good_by_the_next(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    serve(rig, 2);
    rig.create_ready(&burst(2..60));
    rig.write("burst.json", list(&burst(2..50)).to_string());
    let mut applying = rig.spawn("kubectl apply -f burst.json");
    until(|| {
        rig.writes().iter().filter(|write| write.action == "create referencegrants").count() > 2
    });
    drop(companion);
    assert!(applying.wait().success());
    rig.apply(&burst(50..60));
    assert!(rig.served("edge").len() < 60);

    let _companion = Companion::start(rig, "");
    assert_converges(rig, 60);
}

pub fn a_stopped_webhook_blocks_writes_and_loses_nothing(rig: &mut Rig) {
    // The checks would reject the new claims too.
    rig.remove_checks();
    let _companion = Companion::start(rig, "--patience=2");
    serve(rig, 2);
    eventually(|| rig.all("events --field-selector=reason=Served").len(), 2);
    rig.create_ready(&burst(2..4));
    rig.stop_webhook();
    rig.apply(&burst(2..4));
    assert!(!rig.try_kubectl("replace -f -", edge()).ok);
    until(|| rig.events(EDGE).iter().any(|event| event.contains("connection refused")));

    rig.roll_out();
    eventually(|| rig.reasons(EDGE).pop(), Some("Converged".to_owned()));
    let waited = || rig.reasons("certificate c2 -n shop");
    until(|| waited().contains(&"Converged".into()) && waited().contains(&"Served".into()));
    assert_eq!(rig.reasons("certificate c0 -n shop"), ["Served"]);
    assert_converges(rig, 4);
}

pub fn a_restart_of_the_api_server_is_sat_out(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    serve(rig, 2);
    rig.create_ready(&burst(2..30));
    rig.apply(&burst(2..20));
    rig.plane.kill_api_server();
    until(|| !companion.leads());
    assert_eq!((companion.get("/healthz").0, companion.get("/readyz").0), (200, 503));

    rig.plane.start_api_server();
    rig.apply(&burst(20..30));
    assert_converges(rig, 30);
    assert_eq!(companion.get("/readyz").0, 200);
}

pub fn one_of_two_replicas_works_and_the_other_takes_over(rig: &mut Rig) {
    let mut replicas = [(); 2].map(|()| Companion::spawn(rig, ""));
    serve(rig, 10);
    rig.create_ready(&burst(10..30));
    assert_converges(rig, 10);
    replicas.sort_by_key(Companion::leads);
    let [standby, leader] = replicas;
    assert_eq!((standby.leads(), leader.leads(), standby.get("/readyz").0), (false, true, 200));
    assert_eq!(standby.count(r#"nudges_total{outcome="Changed"}"#), 0);

    // Frozen, as on a stalled node, until it has lost the Lease.
    leader.process.signal("STOP");
    rig.apply(&burst(10..20));
    assert_converges(rig, 20);
    leader.process.signal("CONT");
    until(|| !leader.leads());
    assert_eq!(leader.metrics("claims"), NONE);
    assert_converges(rig, 20);

    standby.terminate();
    rig.apply(&burst(20..30));
    assert_converges(rig, 30);
    leader.terminate();
    let lease = rig.get(LEASE);
    assert_eq!(
        (lease["spec"].get("holderIdentity"), &lease["spec"]["leaseTransitions"]),
        (None, &json!(2))
    );
}

pub fn a_plan_that_takes_long_does_not_cost_the_lease(rig: &mut Rig) {
    rig.apply(&[gateway(&json!({}))]);
    let names: Vec<_> = (0..5000).map(|n| format!("{n}.io")).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let flood: Vec<_> = (0..160).map(|n| claim(&format!("shop/c{n}"), &names)).collect();
    // Each one's check would weigh all the others.
    rig.remove_webhook();
    rig.send("create", &list(&flood));
    let companion = Companion::start(rig, "");
    until(|| {
        assert!(!companion.process.log().contains("lost the Lease"));
        rig.all("events --field-selector=reason=More").len() >= 8
    });
}

pub fn at_rest_it_writes_nothing_even_after_a_restart(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[web()]);
    eventually(|| rig.served("edge"), ["shop.test"]);
    rig.apply(&[claim("blog/thief", &["shop.test"])]);
    eventually(|| rig.reasons("certificate thief -n blog"), ["HostnameTaken"]);

    rig.assert_no_write(|| {
        rig.kubectl(&format!("label {WEB} team=a"));
        rig.patch(&format!("{WEB} --subresource=status"), &json!({ "status": { "revision": 2 } }));
        rig.patch(
            &format!("{EDGE} --subresource=status"),
            &json!({ "status": { "conditions": [] } }),
        );
    });
    companion.terminate();
    let companion = std::cell::OnceCell::new();
    rig.assert_no_write(|| {
        let next = companion.get_or_init(|| Companion::start(rig, ""));
        until(|| next.count(r#"claims{gateway="infra/edge",reason="Served"}"#) == 1);
    });
}

pub fn nothing_is_written_while_one_watch_is_down(rig: &mut Rig) {
    // It must lead throughout, since a standby would write nothing in any case.
    let companion = Companion::start(rig, "--lease-duration=3600");
    serve(rig, 2);
    assert_converges(rig, 2);
    // An open watch outlives its permission, so the API server is restarted to end it.
    let mut role = rig.get("clusterrole gateway-cert-companion");
    role["rules"].as_array_mut().unwrap().retain(|rule| rule["resources"][0] != "certificates");
    rig.send("replace", &role);
    rig.plane.kill_api_server();
    rig.plane.start_api_server();
    eventually(|| companion.get("/readyz"), (503, "not synced: certificates\n".to_owned()));

    rig.assert_no_write(|| drop(rig.kubectl("delete referencegrants -n shop --all")));
    assert!(companion.leads());
    rig.deploy();
    assert_converges(rig, 2);
}

pub fn a_lease_of_the_same_name_that_is_not_ours_is_left_alone(rig: &mut Rig) {
    let metadata = json!({ "name": "gateway-cert", "namespace": "gateway-cert-system" });
    rig.apply(&[
        json!({ "apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata }),
    ]);
    let theirs = rig.get(LEASE);
    let mut process = Companion::spawn(rig, "").process;
    assert_eq!(process.wait().code(), Some(2));
    assert!(
        process.log().contains("another namespace with --lease-namespace"),
        "{}",
        process.log()
    );
    assert_eq!(rig.get(LEASE), theirs);
}

/// Creates `object` with its `managedFields` nested past what serde_json takes. `path` is that of its kind.
pub fn create_nested(rig: &Rig, path: &str, object: Value) -> Ran {
    let entry = json!({
        "apiVersion": object["apiVersion"], "manager": "tenant", "operation": "Update",
        "fieldsType": "FieldsV1", "fieldsV1": "nested",
    });
    let object = patched(object, &json!({ "metadata": { "managedFields": [entry] } }));
    let fields = format!("{}{{}}{}", r#"{"f:a":"#.repeat(200), "}".repeat(200));
    rig.try_kubectl(
        &format!("create --raw {path} -f -"),
        object.to_string().replace(r#""nested""#, &fields),
    )
}

pub fn deeply_nested_json_stops_neither_the_companion_nor_the_command(rig: &mut Rig) {
    rig.apply(&[edge(), web()]);
    // As if it had been stored before the install.
    rig.remove_webhook();
    rig.kubectl("delete validatingadmissionpolicybinding gateway-cert-nesting");
    let path = "/apis/cert-manager.io/v1/namespaces/blog/certificates";
    let create = || create_nested(rig, path, claim("blog/deep", &["blog.test"]));
    until(|| create().stdout.contains(&r#"{"f:a":"#.repeat(200)));

    let _companion = Companion::start(rig, "");
    eventually(|| rig.granted(), ["blog/deep-tls", "shop/web-tls"]);
    assert!(rig.plugin("plan --kubeconfig admin.kubeconfig", "").stdout.contains("blog.test"));
}

pub fn nudges_that_time_out_are_few_however_much_changes(rig: &mut Rig) {
    let sets = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
    rig.apply(&[patched(edge(), &sets)]);
    let mut role = rig.get("clusterrole gateway-cert-policy");
    // Each plan for this Gateway lists this kind, a nudge's too.
    for rule in role["rules"].as_array_mut().unwrap() {
        rule["resources"].as_array_mut().unwrap().retain(|it| it != "listenersets");
    }
    rig.send("replace", &role);
    // The check of each Certificate would wait for that list too.
    rig.remove_checks();
    rig.patch(POLICY, &json!({ "spec": { "timeoutEvalSeconds": 3, "timeoutSeconds": 3 } }));
    rig.roll_out();
    let companion = Companion::start(rig, "--patience=1");
    rig.apply(&[web()]);
    until(|| rig.events(EDGE).iter().any(|event| event.contains("lacks its RBAC")));
    for number in 0..10 {
        rig.apply(&burst(number..number + 1));
        eventually(|| rig.granted().len(), number + 2);
    }
    assert!(companion.count(r#"nudges_total{outcome="Failed"}"#) <= 3);

    Ran::of(rig.command("kubectl apply -f").arg(repository("deploy/rbac.yaml"))).succeeded();
    eventually(|| rig.served("edge").len(), 11);
}
