//! Holds the module, `metadata.yml`, the files for Artifact Hub, `deploy/` and `Cargo.toml` together.

use std::{collections::BTreeSet, sync::LazyLock};

use gateway_cert_planner::Kind;

use gateway_cert_support::{
    manifests::{edge, web},
    objects::{claiming, gateway},
};
use gateway_cert_testbed::{HostCall, manifest::text};
use serde_json::{Value, json};

use crate::{POLICY, admit, known_settings, read};

static METADATA: LazyLock<Value> = LazyLock::new(|| yaml(&read("metadata.yml")));

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

static POLICIES: LazyLock<[Value; 2]> = LazyLock::new(|| {
    ["deploy/policy.yaml", "deploy/checks.yaml"].map(|file| yaml(&read(file))["spec"].take())
});

fn deployed() -> &'static Value {
    &POLICIES[0]
}

fn resource(call: &HostCall) -> String {
    json!({ "apiVersion": call.query["api_version"], "kind": call.query["kind"] }).to_string()
}

fn resources(spec: &Value) -> BTreeSet<String> {
    spec["contextAwareResources"].as_array().unwrap().iter().map(Value::to_string).collect()
}

/// Every test's every call passes through here, and must be allowed to the policy that would get it.
pub fn assert_declared(payload: &[u8], calls: &[HostCall]) {
    for call in calls {
        let review: Value = serde_json::from_slice(payload).unwrap();
        let policy = &POLICIES[usize::from(text(&review, "/request/kind/kind") != "Gateway")];
        assert!(resources(policy).contains(&resource(call)), "undeclared: {call:?}");
    }
}

/// `calls` are those of all golden cases. The host keeps a watch for each distinct query.
pub fn assert_all_used(calls: &[HostCall]) {
    let capabilities: BTreeSet<_> = calls.iter().map(|call| &call.capability).collect();
    assert_eq!(json!(capabilities), METADATA["hostCapabilities"]);
    assert_eq!(calls.iter().map(resource).collect::<BTreeSet<_>>(), resources(&METADATA));
    let queries: BTreeSet<_> =
        calls.iter().map(|call| (resource(call), call.query["field_masks"].to_string())).collect();
    assert_eq!(queries.len(), resources(&METADATA).len(), "{queries:#?}");
}

#[test]
fn a_gateway_costs_only_the_lists_that_can_matter_to_it() {
    let kinds = |patch: Value, certificate| {
        let answer = admit(&gateway(&patch), None, vec![claiming(certificate, 2)]);
        answer.calls.iter().map(|call| text(&call.query, "/kind")).collect::<Vec<_>>().join(" ")
    };
    let annotated = |name, value| json!({ "metadata": { "annotations": { format!("gateway-cert-operator.io/{name}"): value } } });
    let sets = |namespaces| json!({ "spec": { "allowedListeners": { "namespaces": namespaces } } });
    let selector = |key: &str| {
        sets(json!({ "from": "Selector", "selector": { "matchLabels": { key: "x" } } }))
    };
    for (patch, certificate, expected) in [
        (annotated("profile", "standard"), "infra/app", "Certificate"),
        (json!({}), "infra/app", "Certificate GatewayClass"),
        (
            annotated("allowed-namespaces", "shop"),
            "shop/web",
            "Certificate GatewayClass ReferenceGrant",
        ),
        (sets(json!({ "from": "None" })), "infra/app", "Certificate GatewayClass"),
        (
            selector("kubernetes.io/metadata.name"),
            "infra/app",
            "Certificate GatewayClass ListenerSet",
        ),
        (selector("team"), "infra/app", "Certificate GatewayClass ListenerSet Namespace"),
    ] {
        assert_eq!(kinds(patch, certificate), expected);
    }
}

#[test]
fn the_version_is_the_same_everywhere() {
    // Every package inherits the workspace's.
    let version = env!("CARGO_PKG_VERSION");
    let annotations = &METADATA["annotations"];
    let hub = yaml(&read("artifacthub-pkg.yml"));
    let image =
        format!("{}:v{version}", annotations["io.kubewarden.policy.ociUrl"].as_str().unwrap());

    assert!(read("Cargo.toml").contains("\nversion.workspace = true\n"));
    assert_eq!(annotations["io.kubewarden.policy.version"], version);
    assert_eq!(hub["version"], version);
    assert!(hub["install"].as_str().unwrap().contains(&format!("{image}\n")));
    for folder in ["deploy/chart", "deploy/gardener/chart"] {
        let chart = yaml(&read(&format!("{folder}/Chart.yaml")));
        assert_eq!([&chart["version"], &chart["appVersion"]], [version; 2]);
    }
    assert!(read("deploy/gardener/extension.yaml").ends_with(&format!(":{version}\n")));
    assert!(read("docs/guides/install.md").contains(&format!("`gateway-cert-policy:v{version}`")));
    let readme = read("README.md");
    assert!(readme.split("gateway-cert-policy:v").skip(1).all(|rest| rest.starts_with(version)));
    assert_eq!(hub["containersImages"][0]["image"], image);
    assert!(POLICIES.iter().all(|it| text(it, "/module").ends_with(&format!(":v{version}"))));
    assert!(
        read("deploy/companion/deployment.yaml").contains(&format!("/gateway-cert:v{version}\n"))
    );
}

#[test]
fn the_rules_and_resources_are_the_same_everywhere() {
    let hub = yaml(&read("artifacthub-pkg.yml"));
    for (key, in_hub) in [
        ("rules", "kubewarden/rules"),
        ("mutating", "kubewarden/mutation"),
        ("contextAwareResources", "kubewarden/contextAwareResources"),
    ] {
        assert_eq!(yaml(hub["annotations"][in_hub].as_str().unwrap()), METADATA[key], "{key}");
    }
    for key in ["rules", "mutating", "backgroundAudit"] {
        assert_eq!(deployed()[key], METADATA[key], "{key}");
    }
    assert_eq!(&resources(&POLICIES[0]) | &resources(&POLICIES[1]), resources(&METADATA));
}

#[test]
fn the_guard_against_deep_nesting_covers_each_kind_that_the_policy_lists() {
    let named = |file, rules: &str, field: &str| -> BTreeSet<String> {
        let first = yaml(read(file).split("\n---\n").next().unwrap());
        let rules = first.pointer(rules).unwrap().as_array().unwrap();
        rules
            .iter()
            .flat_map(|rule| rule[field].as_array().unwrap())
            .map(Value::to_string)
            .collect()
    };
    for field in ["apiGroups", "resources"] {
        assert_eq!(
            named("deploy/chart/files/nesting.yaml", "/spec/matchConstraints/resourceRules", field),
            named("deploy/rbac.yaml", "/rules", field)
        );
    }
}

#[test]
fn the_form_and_the_charts_schema_have_each_setting_with_the_modules_bounds() {
    let form = yaml(&read("questions-ui.yml"));
    let hub = yaml(&read("artifacthub-pkg.yml"));
    assert_eq!(yaml(text(&hub["annotations"], "/kubewarden~1questions-ui")), form);
    let questions = form["questions"].as_array().unwrap();
    let mut asked: Vec<_> = questions.iter().map(|question| text(question, "/variable")).collect();
    asked.sort_unstable();
    // The manifests set `only`, each policy to another value.
    let for_users = |unknown| {
        let mut known = known_settings(&unknown);
        known.retain(|key| key != "only");
        known.sort();
        known
    };
    assert_eq!(asked, for_users(json!({ "x": 1 })));

    let schema = yaml(&read("deploy/chart/values.schema.json"));
    let in_class = json!({ "classes": { "main": { "x": 1 } } });
    let [settings, options] =
        [&schema["properties"]["settings"], &schema["definitions"]["options"]];
    for (object, unknown) in [(settings, json!({ "x": 1 })), (options, in_class)] {
        let known = for_users(unknown);
        assert!(object["properties"].as_object().unwrap().keys().eq(&known), "{known:?}");
    }

    for question in questions.iter().filter(|question| question["type"] == "enum") {
        let key = text(question, "/variable");
        let words = known_settings(&json!({ key: "?" }));
        assert_eq!(question["options"], json!(words));
        let listed = options["properties"].get(key).unwrap_or(&settings["properties"][key]);
        assert!(listed["enum"].as_array().unwrap().iter().filter_map(Value::as_str).eq(&words));
    }
    for question in questions.iter().filter(|question| question["type"] == "int") {
        let key = text(question, "/variable");
        let [min, max] = ["min", "max"].map(|bound| question[bound].as_i64().unwrap());
        let takes = |n| {
            POLICY.fault_in_settings(json!({ key: n }).to_string().as_bytes()).unwrap().is_none()
        };
        assert_eq!([min - 1, min, max, max + 1].map(takes), [false, true, true, false], "{key}");
        let in_schema = options["properties"].get(key).unwrap_or(&settings["properties"][key]);
        assert_eq!([&in_schema["minimum"], &in_schema["maximum"]], [min, max], "{key}");
    }
}

#[test]
fn the_deployed_policy_fails_closed_and_outlasts_a_cold_cache() {
    let spec = deployed();
    let [eval, webhook] =
        ["timeoutEvalSeconds", "timeoutSeconds"].map(|key| spec[key].as_u64().unwrap());
    assert_eq!((&spec["mutating"], &spec["failurePolicy"]), (&json!(true), &json!("Fail")));
    assert!(10 <= eval && eval < webhook && webhook <= 30);
}

#[test]
fn the_checks_fail_open_and_change_nothing() {
    let spec = &POLICIES[1];
    assert_eq!((&spec["mutating"], &spec["failurePolicy"]), (&json!(false), &json!("Ignore")));
    assert_eq!(spec["timeoutEvalSeconds"], spec["timeoutSeconds"]);
}

#[test]
fn each_write_goes_to_the_checks_that_fail_closed_or_else_to_those_that_fail_open() {
    let (open, closed) = (&POLICIES[1], &yaml(&read("deploy/route-checks.yaml"))["spec"]);
    assert_eq!((&closed["mutating"], &closed["failurePolicy"]), (&json!(false), &json!("Fail")));
    assert_eq!(resources(closed), resources(open));
    assert!(open["rules"].as_array().unwrap().starts_with(closed["rules"].as_array().unwrap()));
    let [open, closed] =
        [open, closed].map(|it| [0, 1].map(|n| text(&it["matchConditions"][n], "/expression")));
    assert_eq!(open, [closed[0], &format!("!({})", closed[1])]);
}

#[test]
fn the_role_may_read_what_is_declared_and_nothing_else() {
    let rbac = read("deploy/rbac.yaml");
    let (role, binding) = rbac.split_once("\n---\n").unwrap();
    let mut allowed = BTreeSet::new();
    for rule in yaml(role)["rules"].as_array().unwrap() {
        assert_eq!(rule["verbs"], json!(["get", "list", "watch"]));
        for plural in rule["resources"].as_array().unwrap() {
            let is_it =
                |kind: &Kind| *plural == kind.plural && rule["apiGroups"] == json!([kind.group]);
            let kind = Kind::plan_inputs().chain([Kind::SERVICE]).find(is_it).unwrap();
            let versions = [kind].into_iter().chain(kind.earlier_version());
            allowed.extend(
                versions.map(|it| {
                    json!({ "apiVersion": it.api_version(), "kind": it.name }).to_string()
                }),
            );
        }
    }
    assert_eq!(allowed, resources(&METADATA));
    let earlier = Kind::plan_inputs().filter_map(|kind| kind.earlier_version());
    assert_eq!(allowed.len(), Kind::plan_inputs().chain([Kind::SERVICE]).chain(earlier).count());
    assert_eq!(yaml(binding)["roleRef"]["name"], yaml(role)["metadata"]["name"]);
}

/// kwctl refuses a request that its replay file does not have, and few machines have kwctl.
#[test]
fn the_replay_files_have_the_queries_that_the_module_makes() {
    let calls = admit(&edge(), None, vec![web()]).calls;
    for name in ["local", "outage", "tenant"] {
        let exchanges = yaml(&read(&format!("test_data/e2e/{name}.replay.yml")));
        for exchange in exchanges.as_array().unwrap() {
            let (_tag, request) = text(exchange, "/request").split_once('\n').unwrap();
            let request = yaml(request);
            let call = calls.iter().find(|call| call.query["kind"] == request["kind"]).unwrap();
            assert_eq!(call.query["field_masks"], request["field_masks"], "{name}");
        }
    }
}
