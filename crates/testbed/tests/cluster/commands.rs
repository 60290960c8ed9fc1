//! `kubectl gateway-cert plan`, `explain` and `list` on a live cluster.

use gateway_cert_support::{
    manifests::{EDGE, annotation, claim, edge, web},
    objects::{gateway, patched, plain},
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{Backend, Companion, Ran, Rig, Traefik, eventually, list},
};
use serde_json::{Value, json};

pub const LIVE: &str = "--kubeconfig admin.kubeconfig";

/// The exit status, and the report on each Gateway.
fn plan(rig: &Rig, flags: &str, stdin: &Value) -> (i32, Vec<Value>) {
    let ran = rig.plugin(&format!("plan {LIVE} -o json {flags}"), stdin);
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    (ran.code.unwrap(), report["gateways"].as_array().unwrap().clone())
}

fn names(rig: &Rig, flags: &str, stdin: &Value) -> Vec<String> {
    plan(rig, flags, stdin).1.iter().map(|report| text(report, "/gateway").to_owned()).collect()
}

pub fn plan_foretells_what_the_api_server_stores(rig: &mut Rig) {
    // It leaves out each default that a listener has.
    let manual = json!({
        "name": "https", "port": 443, "protocol": "HTTPS", "hostname": "*.manual.test",
        "tls": { "certificateRefs": [{ "name": "manual" }] },
        "allowedRoutes": { "kinds": [{ "kind": "HTTPRoute" }] },
    });
    let manifest = patched(edge(), &json!({ "spec": { "listeners": [manual] } }));
    rig.apply(&[manifest.clone(), web()]);
    rig.await_policy_cache();
    rig.patch(EDGE, &json!({}));
    assert_eq!(plan(rig, "-f -", &list(&[manifest.clone(), web()])).0, 0);

    // One takes a name from the holder in vain, and YAML 1.1 would misread the other's Secret.
    let secret = json!({ "spec": { "secretName": "on" } });
    let change = [
        patched(manifest, &annotation("port", "8443")),
        claim("blog/thief", &["shop.test"]),
        patched(claim("infra/app", &["app.test"]), &secret),
    ];
    let before = rig.get(EDGE);
    let (status, reports) = plan(rig, "-f -", &list(&change));
    let committed = rig.plugin(&format!("plan {LIVE} -o yaml -f -"), list(&change)).stdout;
    assert_eq!((status, rig.get(EDGE)), (1, before));
    assert_eq!(reports[0]["refusals"][0]["certificate"], "blog/thief");

    rig.apply(&change[1..]);
    rig.await_policy_cache();
    rig.send("replace", &change[0]);
    assert_eq!(rig.get(EDGE)["spec"]["listeners"], reports[0]["listeners"]);
    assert_eq!(plan(rig, "", &Value::Null).0, 0);

    rig.remove_webhook();
    rig.kubectl(&format!("delete {EDGE}"));
    rig.try_kubectl("apply -f -", committed).succeeded();
    assert_eq!(rig.get(EDGE)["spec"]["listeners"], reports[0]["listeners"]);
    assert_eq!(rig.granted(), ["shop/web-tls"]);
}

pub fn plan_looks_where_it_is_told_and_says_what_it_may_not_read(rig: &mut Rig) {
    let own = gateway(&json!({ "metadata": { "namespace": "blog" } }));
    rig.apply(&[edge(), own, web()]);
    let nothing = Value::Null;
    assert_eq!(names(rig, "--context test", &nothing), ["blog/edge", "infra/edge"]);
    assert_eq!(names(rig, "-n blog", &nothing), ["blog/edge"]);
    assert_eq!(names(rig, "-n shop", &nothing), ["infra/edge"]);
    assert_eq!(names(rig, "-f -", &web()), ["infra/edge"]);
    let moved = patched(web(), &annotation("gateway-name", "blog/edge"));
    assert_eq!(names(rig, "-f -", &moved), ["blog/edge", "infra/edge"]);

    let error = |flags: &str| {
        let ran = rig.plugin(&format!("plan {flags}"), "{}");
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(2), ""), "{ran:?}");
        ran.stderr
    };
    assert!(error(&format!("{LIVE} --context prod")).starts_with("error: found no cluster: "));
    rig.kubectl("create serviceaccount reader -n blog");
    rig.kubeconfig_of("blog/reader");
    let limited = "--kubeconfig reader.kubeconfig";
    assert!(error(limited).contains("Give its settings with --settings"));
    let error = error(&format!("{limited} --settings -"));
    assert!(error.starts_with("error: cannot list gateways.gateway.networking.k8s.io"), "{error}");

    // These two kinds are all that it must have.
    rig.kubectl("create clusterrole reader --verb=list --resource=gateways,certificates");
    rig.kubectl(
        "create clusterrolebinding reader --clusterrole=reader --serviceaccount=blog:reader",
    );
    let plan = || rig.plugin(&format!("plan {limited} --settings -"), "{}");
    eventually(|| plan().code, Some(1));
    assert!(plan().stdout.contains("LookupFailed: GatewayClasses may not be listed"));
}

pub fn a_tenant_is_answered_from_its_own_namespace(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    let theft = claim("blog/thief", &["shop.test"]);
    rig.apply(&[edge(), web()]);
    rig.issue("shop");
    rig.give_addresses();
    eventually(|| rig.served("edge"), ["shop.test"]);
    rig.apply(&[theft]);
    rig.kubectl("create serviceaccount tenant -n shop");
    rig.kubeconfig_of("shop/tenant");
    for (namespace, subject) in
        [("shop", "--serviceaccount=shop:tenant"), ("blog", "--group=bloggers")]
    {
        rig.kubectl(&format!(
            "create role tenant -n {namespace} --verb=list --resource=certificates,httproutes"
        ));
        rig.kubectl(&format!("create rolebinding tenant -n {namespace} --role=tenant {subject}"));
    }
    let (shop, blog) =
        ("--kubeconfig tenant.kubeconfig", &format!("{LIVE} --as ann --as-group bloggers -n blog"));
    let rows = |flags: &str| -> Vec<String> {
        let stdout = rig.plugin(&format!("list {flags}"), "").stdout;
        stdout
            .lines()
            .skip(1)
            .map(|row| row.split_whitespace().take(5).collect::<Vec<_>>().join(" "))
            .collect()
    };
    eventually(|| rows(shop), ["shop.test infra/edge shop <none> Served"]);
    eventually(|| rows(blog), ["shop.test infra/edge blog <none> HostnameTaken"]);
    assert_eq!(rows(LIVE).len(), 2);
    assert_eq!(rows(&format!("{LIVE} -n blog")), rows(blog));

    let served = rig.plugin(&format!("explain shop.test {shop}"), "").succeeded();
    assert!(served.stdout.contains("Its condition Served is True."), "{served:?}");
    assert!(served.stderr.contains("It cannot see listeners"), "{served:?}");
    let refused = rig.plugin(&format!("explain certificate/thief {blog}"), "");
    assert!(refused.code == Some(1) && refused.stdout.contains("HostnameTaken"), "{refused:?}");
    assert!(refused.stdout.contains("--as=ann"), "{refused:?}");

    let elsewhere = rig.plugin(&format!("list {shop} -n blog"), "");
    assert!(elsewhere.code == Some(2) && elsewhere.stderr.contains("or in blog"), "{elsewhere:?}");
}

/// Waits until the first broken link is `step` and says `words`, and gives the command for it.
#[track_caller]
fn broken(rig: &Rig, step: &str, words: &str) -> String {
    let mut fix = String::new();
    let look = || {
        let ran = rig.plugin(&format!("explain shop.test {LIVE} -o json"), "");
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        let last = report["explanations"][0]["links"].as_array().unwrap().last().unwrap();
        text(&report, "/explanations/0/mend").clone_into(&mut fix);
        let is_it = last["step"] == step && text(last, "/message").contains(words);
        if is_it && ran.code == Some(1) { String::new() } else { ran.stdout }
    };
    eventually(look, "");
    fix
}

pub fn the_commands_of_explain_lead_to_a_served_hostname(rig: &mut Rig) {
    let rig = &*rig;
    let run = |command: String| {
        drop(Ran::of(rig.command("sh -c").arg(command).env("KUBECONFIG", "none")).succeeded());
    };
    let traefik = Traefik::start(rig);
    let unannotated = patched(web(), &annotation("gateway-name", Value::Null));
    rig.apply(&[traefik.adapt(gateway(&json!({}))), unannotated, plain("Service", "shop/web")]);

    run(broken(rig, "certificate", "names no Gateway"));
    run(broken(rig, "certificate", "NamespaceNotAllowed"));
    run(broken(rig, "certificate", "NotIssued"));
    let served = rig.issue("shop");
    let refusals = |manifest| plan(rig, "-f -", &manifest).1[0]["refusals"][0]["reason"].clone();
    let edited = patched(web(), &json!({ "spec": { "secretName": "new" } }));
    assert_eq!([web(), edited].map(refusals), [Value::Null, "NotIssued".into()]);
    rig.await_policy_cache();
    run(broken(rig, "grant", "No ReferenceGrant"));
    run(broken(rig, "listener", "does not have auto-web-shop-test"));
    run(broken(rig, "status", "PortUnavailable").replace("PORT", &traefik.https.to_string()));
    run(broken(rig, "routes", "No route").replace("SERVICE", "web").replace("PORT", "80"));
    run(broken(rig, "routes", "ResolvedRefs=False"));
    let _backend = Backend::of(rig, "shop");

    let astray = json!([{ "name": "edge", "namespace": "infra", "sectionName": "http" }]);
    rig.patch("httproute shop.test -n shop", &json!({ "spec": { "parentRefs": astray } }));
    run(broken(rig, "routes", "names another listener"));

    let fault = || {
        let ran = rig.plugin(&format!("explain certificate/web {LIVE}"), "");
        let is_sound = ran.ok && ran.stdout.matches("\n  ok ").count() == 6;
        if is_sound { String::new() } else { ran.stdout }
    };
    eventually(fault, "");
    eventually(|| traefik.request(rig, "shop.test"), served.then("shop"));
}
