//! What must hold. Consent and validity are stated again here, without the planner's code.

use std::collections::{BTreeMap, BTreeSet};

use gateway_cert_planner::{
    ClaimWarning, Finding, GATEWAY_ANNOTATION, Gateway, GatewayWrite, Kind, NAME, OWNER_LABEL,
    ObjectName, Refusal, Release, Settings, named_gateways,
    reconcile::{Edit, Features, PassInput, Policy, Step},
};
use gateway_cert_support::{
    FakeCluster,
    objects::{id, is_managed, listeners, ours, text},
};
use serde_json::Value;

use super::{companion::defaults, people::GATEWAYS, server::policy};

/// A run in which one of these never came about has not tested what it should.
pub const WORTH_MEETING: [&str; 16] = [
    "a route that the policy attaches",
    "a tenant's listener",
    "a tenant's Secret in the shared listener",
    "a listener kept in an outage",
    "a hostname that moves to a new Secret",
    "a hostname that stays on a Secret which no Certificate has",
    "a listener kept for its grace period",
    "a listener that is released",
    "an object that is recreated",
    "a grant that a quota refuses",
    "a full Gateway",
    "a granted Secret at rest",
    "a route at rest",
    "an edit from a stale cache",
    "a nudge that the webhook skips",
    "a request of a former leader",
];

type Met = BTreeMap<&'static str, u64>;

/// An accepted write of a Gateway.
pub struct Admitted<'a> {
    pub id: &'a ObjectName,
    pub old: Option<&'a Value>,
    pub written: &'a Value,
    pub stored: &'a Value,
    /// The cluster as the replica that answered had it.
    pub seen: &'a FakeCluster,
    pub outage: bool,
    /// What the write would have stored, if a list has failed.
    pub with_every_list: Option<&'a Value>,
    /// For a nudge that releases, the namespaces and hostnames that it must not.
    pub unreleased: Option<&'a [(String, String)]>,
}

/// Who may have what on one Gateway.
struct Consent<'a> {
    gateway: &'a ObjectName,
    entries: Option<&'a str>,
}

/// A Secret, and the hostname that it is served for unless the listener is the shared one.
pub type Holding<'a> = (ObjectName, Option<&'a str>);

impl Admitted<'_> {
    pub fn check(&self, counts: &mut Met) {
        let mut meet = |what| *counts.entry(what).or_default() += 1;
        self.is_valid(&mut meet);
        self.holds_only_what_is_allowed(&mut meet);
        self.drops_nothing_that_is_claimed(&mut meet);
        self.makes_before_it_breaks(&mut meet);
    }

    fn is_valid(&self, meet: &mut impl FnMut(&'static str)) {
        let all = listeners(self.stored);
        let distinct = |keys: &[&str]| {
            let key = |listener: &Value| keys.iter().map(|&it| listener[it].to_string()).collect();
            all.iter().map(key).collect::<BTreeSet<String>>().len()
        };
        assert!((1..=64).contains(&all.len()), "{}", self.stored);
        assert_eq!(
            [distinct(&["name"]), distinct(&["port", "protocol", "hostname"])],
            [all.len(); 2]
        );
        for (_, hostname) in holdings(self.stored) {
            assert!(hostname.is_none_or(|it| clean(it).as_deref() == Some(it)), "{hostname:?}");
        }
        assert!(manual(self.stored).eq(manual(self.written)));
        if all.len() == 64 {
            meet("a full Gateway");
        }
    }

    fn holds_only_what_is_allowed(&self, meet: &mut impl FnMut(&'static str)) {
        let (consent, before) = (self.consent(), holdings(self.old.unwrap_or(self.written)));
        let was_stated = self.old.and_then(|old| annotation(old, "allowed-namespaces")).is_some();
        // An outage may put off a withdrawal only if the next write will still know of it.
        let may_keep = if consent.entries.is_some() { self.outage } else { !was_stated };
        let may_keep = may_keep || listeners(self.stored).len() == 1;

        for holding in holdings(self.stored) {
            let (secret, hostname) = &holding;
            let claimed = || claims(self.id, self.seen).filter(|it| it.0 == *secret).map(|it| it.1);
            let hostnames: Vec<_> =
                hostname.map_or_else(|| claimed().collect(), |it| vec![it.into()]);
            let is_allowed = hostnames.iter().all(|it| consent.allows(secret.namespace(), it));
            if before.contains(&holding) {
                assert!(is_allowed || may_keep, "{holding:?} stays");
            } else {
                // One that leaves the shared listener, or moves to another Secret, is not new.
                assert!(is_allowed && !hostnames.is_empty(), "{holding:?} is gained");
                let is_due = self.with_every_list.is_none_or(|it| holdings(it).contains(&holding));
                assert!(is_due, "{holding:?} is gained only because a list has failed");
            }
            if secret.namespace() != self.id.namespace() {
                meet(
                    hostname.map_or(
                        "a tenant's Secret in the shared listener",
                        |_| "a tenant's listener",
                    ),
                );
            }
        }
    }

    /// The shared listener takes a Certificate whole or not at all, so this is about the others.
    fn drops_nothing_that_is_claimed(&self, meet: &mut impl FnMut(&'static str)) {
        let (consent, after) = (self.consent(), holdings(self.stored));
        for (secret, hostname) in holdings(self.old.unwrap_or(self.written)) {
            let (Some(hostname), holder) = (hostname, secret.namespace()) else { continue };
            let is_theirs = |secret: &ObjectName, other: &str| {
                secret.namespace() == holder && other == hostname
            };
            let is_claimed = claims(self.id, self.seen).any(|(it, name)| is_theirs(&it, &name));
            let is_displaced = manual(self.written).any(|it| it["hostname"] == hostname);
            if !consent.allows(holder, hostname) || is_displaced {
                continue;
            }
            let has_it = |all: &[Holding]| {
                all.iter().any(|(it, name)| is_theirs(it, name.unwrap_or_default()))
            };
            if self.with_every_list.is_some_and(|it| has_it(&holdings(it))) {
                assert!(has_it(&after), "{hostname} is dropped only because a list has failed");
                meet("a listener kept in an outage");
            }
            if !is_claimed && self.is_protected(holder, hostname) {
                assert!(has_it(&after), "{hostname} is dropped in its grace period");
                meet("a listener kept for its grace period");
            } else if !is_claimed && self.unreleased.is_some() && !has_it(&after) {
                meet("a listener that is released");
            } else if is_claimed && !has_it(&after) && !is_shared(self.written, self.seen) {
                let mut sets = self.seen.all(Kind::LISTENER_SET);
                assert!(
                    sets.any(|(id, set)| has_it(&served(id, listeners(set).iter()))),
                    "{hostname} is dropped"
                );
            }
        }
    }

    fn consent(&self) -> Consent<'_> {
        Consent::of(self.id, self.written, self.seen)
    }
}

/// A Secret that `edit` opens, and each hostname that it puts in a ListenerSet, has consent.
pub fn only_with_consent(gateway: &ObjectName, edit: &Edit, seen: &FakeCluster) {
    let Edit { kind, id, json, .. } = edit;
    let allows = |hostname: &str| {
        Consent::of(gateway, seen.get(Kind::GATEWAY, gateway).unwrap(), seen)
            .allows(id.namespace(), hostname)
    };
    let target = &json["spec"]["to"][0];
    if target["kind"] == "Secret" {
        let secret = ObjectName::new(id.namespace(), text(&target["name"]));
        assert!(
            claims(gateway, seen).any(|(it, hostname)| it == secret && allows(&hostname)),
            "{json}"
        );
    } else if *kind == Kind::LISTENER_SET && json["spec"].is_object() {
        assert!((1..=64).contains(&listeners(json).len()));
        assert!(listeners(json).iter().all(|it| allows(text(&it["hostname"]))), "{json}");
    }
}

/// The companion is about to change or delete what is `stored`. On a Service, that is a finalizer.
pub fn only_ours(kind: Kind, stored: Option<&Value>) {
    let is_ours = |it: &Value| it["metadata"]["labels"][OWNER_LABEL] == NAME;
    assert!(kind == Kind::SERVICE || stored.is_none_or(is_ours), "{stored:?}");
}

/// Nothing is left to do, by the whole cluster and not by any cache of it.
pub fn at_rest(cluster: &FakeCluster, met: &mut Met) {
    let settings = Settings::from_json(&policy(cluster)["spec"]["settings"]).unwrap();
    let policy = Policy::from_json(policy(cluster));
    for id in GATEWAYS.map(id) {
        let json = cluster.get(Kind::GATEWAY, &id);
        let stored = json.map(|json| Gateway::from_json(json, "").unwrap());
        let features =
            &Features { services: Some(defaults()), certificates: false, ..Features::default() };
        let (grace, scope) = Default::default();
        let input =
            PassInput { id: &id, stored: stored.as_ref(), policy: &policy, features, grace, scope };
        let pass = input.plan(cluster).unwrap();
        assert_eq!(pass.steps().find(|it| matches!(it, Step::Edit(_))), None, "{id:?}");

        let (Some(json), Some(stored)) = (json, stored) else { continue };
        let plan = GatewayWrite {
            gateway: &stored,
            old: Some(&stored),
            release: &Release::default(),
            settings: &settings,
        }
        .plan(cluster)
        .unwrap();
        assert_eq!(plan.listeners, None, "{id:?}");
        // An adopted listener keeps the grant that it has, and is given none.
        if Consent::of(&id, json, cluster).entries.is_some() {
            let is_traefik = |(_, class): (_, &Value)| {
                text(&class["spec"]["controllerName"]).starts_with("traefik")
            };
            let takes_whole = is_shared(json, cluster) || cluster.all(Kind::CLASS).any(is_traefik);
            only_old_secrets_lack_grants(&plan.findings, takes_whole, cluster);
            let is_for_it = |(_, grant): &(_, &Value)| written_for(grant) == Some(id.as_str());
            for (grant, spec) in cluster.all(Kind::GRANT).filter(is_for_it) {
                let secret =
                    ObjectName::new(grant.namespace(), text(&spec["spec"]["to"][0]["name"]));
                let is_needed = |it: &ObjectName| it.namespace() == secret.namespace();
                assert!(holdings(json).iter().any(|(it, _)| is_needed(it)), "{grant:?} is left");
                *met.entry("a granted Secret at rest").or_default() += 1;
            }
        }
    }
    if cluster.all(Kind::HTTP_ROUTE).next().is_some() {
        *met.entry("a route at rest").or_default() += 1;
    }
}

/// Only a Certificate's own Secret gets a grant. A listener has another while the Certificate is not
/// issued or has a typo, or while its own Secret is refused.
fn only_old_secrets_lack_grants(findings: &[Finding], takes_whole: bool, cluster: &FakeCluster) {
    for finding in findings {
        let Finding::ServedWithWarning { certificate, warning, .. } = finding else { continue };
        let ClaimWarning::MissingGrant { secret, .. } = warning else { continue };
        let json = cluster.get(Kind::CERTIFICATE, certificate).unwrap();
        let is_old = json["spec"]["secretName"] != secret.name();
        let has_typo = annotation(json, "allowed-routes") == Some("a typo");
        // A hostname gets one warning, which may be about something else. The refused name gets its own.
        let is_refused = findings.iter().any(|other| match other {
            Finding::ServedWithWarning {
                certificate: own,
                warning: ClaimWarning::Unchanged(Refusal::SecretHasRefusedName { .. }),
                ..
            } => own == certificate,
            Finding::Refused { certificate: own, .. } => takes_whole && own == certificate,
            _ => false,
        });
        assert!(is_old && (has_typo || is_refused || !is_ready(json)), "{findings:?} for {json}");
    }
}

impl<'a> Consent<'a> {
    fn of(gateway: &'a ObjectName, json: &'a Value, seen: &'a FakeCluster) -> Self {
        let setting = policy(seen)["spec"]["settings"]["allowedNamespaces"].as_str();
        Self { gateway, entries: annotation(json, "allowed-namespaces").or(setting) }
    }

    fn allows(&self, namespace: &str, hostname: &str) -> bool {
        let covers = |entry: &str| {
            let (who, what) = entry.split_once('=').unwrap_or((entry, "*"));
            who.strip_suffix('*').map_or(who == namespace, |start| namespace.starts_with(start))
                && what.strip_prefix('*').map_or(what == hostname, |end| hostname.ends_with(end))
        };
        namespace == self.gateway.namespace()
            || self.entries.unwrap_or_default().split(',').any(covers)
    }
}

/// Each hostname that a selected Certificate asks `gateway` for, with its Secret.
pub fn claims<'a>(
    gateway: &'a ObjectName,
    seen: &'a FakeCluster,
) -> impl Iterator<Item = (ObjectName, String)> {
    let selects = policy(seen)["spec"]["settings"]["certificateSelector"].is_string();
    let counts = move |(_, it): &(_, &Value)| {
        !(selects && it["metadata"]["labels"]["hidden"].is_string())
            && named_gateways(&it.to_string()).contains(gateway)
    };
    seen.all(Kind::CERTIFICATE).filter(counts).flat_map(|(id, certificate)| {
        let secret = ObjectName::new(id.namespace(), text(&certificate["spec"]["secretName"]));
        let names = certificate["spec"]["dnsNames"].as_array().unwrap().iter();
        names.filter_map(move |name| Some((secret.clone(), clean(text(name))?)))
    })
}

pub fn holdings(gateway: &Value) -> Vec<Holding<'_>> {
    let id = ObjectName::new(text(&gateway["metadata"]["namespace"]), "");
    served(&id, listeners(gateway).iter().filter(|it| is_managed(it)))
}

fn served<'a>(home: &ObjectName, listeners: impl Iterator<Item = &'a Value>) -> Vec<Holding<'a>> {
    let holdings = |listener: &'a Value| {
        listener["tls"]["certificateRefs"].as_array().unwrap().iter().map(|it| {
            let namespace = it["namespace"].as_str().unwrap_or(home.namespace());
            (ObjectName::new(namespace, text(&it["name"])), listener["hostname"].as_str())
        })
    };
    listeners.flat_map(holdings).collect()
}

/// The Gateway that the companion wrote it for.
pub fn written_for(object: &Value) -> Option<&str> {
    object["metadata"]["annotations"][GATEWAY_ANNOTATION].as_str()
}

pub fn is_ready(certificate: &Value) -> bool {
    let condition = &certificate["status"]["conditions"][0];
    condition["status"] == "True"
        && condition["observedGeneration"] == certificate["metadata"]["generation"]
}

fn is_shared(gateway: &Value, seen: &FakeCluster) -> bool {
    let setting = policy(seen)["spec"]["settings"]["layout"].as_str();
    annotation(gateway, "layout").or(setting) == Some("shared")
}

fn manual(gateway: &Value) -> impl Iterator<Item = &Value> {
    listeners(gateway).iter().filter(|listener| !is_managed(listener))
}

fn clean(name: &str) -> Option<String> {
    (!name.contains('_')).then(|| name.trim_end_matches('.').to_lowercase())
}

fn annotation<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    object["metadata"]["annotations"][ours(name)].as_str()
}
