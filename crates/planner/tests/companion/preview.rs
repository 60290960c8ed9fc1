//! What `gateway-cert plan` is told, where its golden cases do not reach.

use gateway_cert_planner::{Finding, ObjectName, Preview, Settings, Write, WriteOutcome};
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use crate::world::World;

fn preview<'a>(
    world: &World,
    manifest: &'a Value,
    stored: &'a Value,
    settings: &Value,
) -> Preview<'a> {
    let (write, settings) =
        (Write { manifest, stored: Some(stored) }, Settings::from_json(settings).unwrap());
    Preview::of(&ObjectName::new("infra", "edge"), Some(write), &settings, &world.cluster())
        .unwrap()
}

#[test]
fn deny_rejects_a_fault_only_in_a_manifest_that_was_never_stored() {
    let mut world = World::new();
    world.gateway["spec"]["listeners"][0]["hostname"] = "unsupported.test".into();
    let (new, mut exported) = (world.gateway.clone(), world.gateway.clone());
    exported["metadata"]["creationTimestamp"] = "2026-01-01T00:00:00Z".into();
    let settings = json!({ "profile": "f5", "checks": "deny" });
    let is_rejected = |manifest, stored| {
        matches!(preview(&world, manifest, stored, &settings).outcome, WriteOutcome::Rejected(_))
    };
    assert!(is_rejected(&new, &new));
    assert!(!is_rejected(&exported, &exported) && !is_rejected(&new, &exported));
}

#[test]
fn a_rejected_write_changes_no_listener_set() {
    let mut world = World::new();
    world.lay_out("listener-set");
    world.settle();
    let mut manifest = world.gateway.clone();
    manifest["metadata"]["annotations"][ours("port")] = "a typo".into();
    assert!(!preview(&world, &manifest, &world.gateway, &Value::Null).has_changes());
}

#[test]
fn a_grant_that_is_printed_is_not_also_called_missing() {
    let world = World::new();
    let preview =
        preview(&world, &world.gateway, &world.gateway, &json!({ "allowedNamespaces": "shop" }));
    assert_eq!(
        preview.findings.iter().map(Finding::reason).collect::<Vec<_>>(),
        ["MissingReferenceGrant"]
    );
    assert_eq!((preview.grants().count(), preview.findings_after_grants().count()), (1, 0));
}
