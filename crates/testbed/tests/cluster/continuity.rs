//! Requests go on through ordinary operations, and none gets the wrong certificate or the wrong namespace.

use std::fs;

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, web},
    objects::{items, patched},
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{
        Backend, Companion, Handshake, Probe, Rig, Traefik, eventually, list, repository, until,
    },
};
use serde_json::{Value, json};

use crate::{
    grants::refuse_grants,
    services::{ROUTE, SERVICE, exposed, routes},
};

/// Many times what `kubectl replace --force` takes on a busy machine.
pub const GRACE: u64 = 12;
const HOSTNAME: &str = "shop.test";
const NEXT: &str = "certificate next -n shop";
const RIVAL: &str = "certificate web -n blog";

/// shop serves the hostname, with a Service behind it. blog has an older Certificate for it that is
/// Ready, and a Service too.
struct Contest<'a> {
    rig: &'a Rig,
    traefik: Traefik,
    companion: Companion,
    probe: Probe,
    /// Each that clients were to be shown so far, in order.
    expected: Vec<Handshake>,
    rivals: Handshake,
    _backends: [Backend; 2],
}

impl<'a> Contest<'a> {
    fn start(rig: &'a mut Rig, layout: &str) -> Self {
        rig.deploy_services();
        rig.configure(&json!({ "gracePeriodSeconds": GRACE }));
        let (traefik, companion) = (Traefik::start(rig), Companion::start(rig, ""));
        // Without waitForIssuance, which Traefik's profile would set.
        let options =
            patched(annotation("layout", layout), &annotation("wait-for-issuance", "false"));
        let rival = claim("blog/web", &[HOSTNAME]);
        rig.apply(&[patched(rival.clone(), &annotation("gateway-name", Value::Null)), web()]);
        let (rivals, first) = (rig.issue_named(RIVAL, &[HOSTNAME]), rig.issue("shop"));
        rig.apply(&[patched(traefik.edge(), &options), exposed("shop/web", HOSTNAME)]);
        let backends = ["shop", "blog"].map(|namespace| Backend::of(rig, namespace));
        eventually(|| traefik.request(rig, HOSTNAME), first.then("shop"));
        rig.apply(&[rival, exposed("blog/web", HOSTNAME)]);
        eventually(|| rig.reasons(RIVAL), ["HostnameTaken"]);
        let probe = traefik.probe(rig, HOSTNAME);
        Self { rig, traefik, companion, probe, expected: vec![first], rivals, _backends: backends }
    }

    fn expect(&mut self, next: Handshake) {
        until(|| self.traefik.request(self.rig, HOSTNAME).handshake == next);
        self.expected.push(next);
    }

    fn await_event(&self, object: &str, words: &str) {
        until(|| self.rig.events(object).iter().any(|event| event.contains(words)));
    }

    fn change_the_secret(&mut self) {
        self.rig.patch(WEB, &json!({ "spec": { "secretName": "second-tls" } }));
        self.rig.set_ready(WEB, "False");
        self.await_event(WEB, "NotIssued");
        self.expect(self.rig.issue("shop"));
    }

    fn replace_by_force(&self) {
        let rig = self.rig;
        let route = || ["/metadata/uid", "/spec"].map(|it| rig.get(ROUTE).pointer(it).cloned());
        let before = route();
        let certificate = patched(web(), &json!({ "spec": { "secretName": "second-tls" } }));
        let both = list(&[certificate.clone(), exposed("shop/web", HOSTNAME)]);
        rig.send("replace --force", &both);
        rig.set_ready(WEB, "True");

        // Once more, with the companion seeing that they are gone.
        rig.send("delete", &both);
        until(|| {
            self.companion.count(r#"in_grace_period{gateway="infra/edge",kind="HTTPRoute"}"#) == 1
        });
        assert!(
            rig.plugin("plan --kubeconfig=admin.kubeconfig", "").stdout.contains("InGracePeriod")
        );
        rig.send("create", &both);
        rig.set_ready(WEB, "True");
        self.await_event(SERVICE, "HTTPRouteReconciled");
        assert_eq!(route(), before);
    }

    fn change_the_secret_under_a_quota(&mut self) {
        refuse_grants(self.rig);
        self.rig.patch(WEB, &json!({ "spec": { "secretName": "third-tls" } }));
        let third = self.rig.issue("shop");
        self.await_event(WEB, "exceeded quota");
        // Until the grace period of the grant that is in use would be over.
        until(|| {
            self.companion.metrics(r#"in_grace_period{gateway="infra/edge",kind="Ref"#).is_empty()
        });
        self.rig.kubectl("delete resourcequota none -n shop");
        self.expect(third);
    }

    fn rename(&mut self) {
        self.rig.apply(&[claim("shop/next", &[HOSTNAME])]);
        let fourth = self.rig.issue_named(NEXT, &[HOSTNAME]);
        self.rig.kubectl(&format!("delete {WEB}"));
        self.expect(fourth);
    }

    fn hand_over(&mut self) {
        self.rig.kubectl("delete -n shop certificate/next service/web");
        self.expect(self.rivals.clone());
        eventually(|| self.rig.granted(), ["blog/web", "blog/web-tls"]);
        eventually(|| routes(self.rig).concat().split(' ').next() == Some("infra/blog-web"), true);
        eventually(|| self.traefik.request(self.rig, HOSTNAME), self.rivals.then("blog"));
    }

    /// Gives each run of like handshakes as its index among the expected, or as its fault.
    fn play(mut self) -> Vec<Result<usize, Handshake>> {
        self.change_the_secret();
        self.replace_by_force();
        self.change_the_secret_under_a_quota();
        self.rename();
        self.hand_over();
        indexes(self.probe, &self.expected)
    }
}

fn indexes(probe: Probe, expected: &[Handshake]) -> Vec<Result<usize, Handshake>> {
    let replies = probe.finish();
    // While shop's Service is deleted, its route stays and has no backend. Only once shop has given the
    // hostname up may it have no route, and then blog's.
    let answers: Vec<_> = replies.iter().map(|it| it.answer.as_str()).collect();
    let (shops, later) = answers.split_at(answers.iter().rposition(|&it| it == "shop").unwrap());
    assert!(shops.iter().all(|it| ["shop", "500"].contains(it)), "{answers:?}");
    assert!(later.iter().all(|it| ["shop", "500", "404", "blog"].contains(it)), "{answers:?}");
    let mut handshakes: Vec<_> = replies.into_iter().map(|it| it.handshake).collect();
    handshakes.dedup();
    handshakes.into_iter().map(|it| expected.iter().position(|own| *own == it).ok_or(it)).collect()
}

pub fn no_handshake_fails_through_changes_recreations_a_rename_and_a_handover(rig: &mut Rig) {
    assert_eq!(Contest::start(rig, "per-hostname").play(), [0, 1, 2, 3, 4].map(Ok));
}

pub fn nor_does_any_on_the_shared_listener(rig: &mut Rig) {
    // While two of shop's Secrets are there, Traefik may show either.
    let runs = Contest::start(rig, "shared").play();
    let (last, earlier) = runs.split_last().unwrap();
    assert!(*last == Ok(4) && earlier.iter().all(|it| matches!(it, Ok(0..4))), "{runs:?}");
}

/// The objects that release 0.1.0 wrote, each owned by the object of that name in this cluster.
fn left_by_the_first_release(rig: &Rig) -> Vec<Value> {
    let file = fs::read_to_string(repository("test_data/released/0.1.0.json")).unwrap();
    let mut objects: Vec<Value> = serde_json::from_str(&file).unwrap();
    for object in &mut objects {
        let namespace = text(object, "/metadata/namespace").to_owned();
        if let Some(owner) = object.pointer_mut("/metadata/ownerReferences/0") {
            let name = format!("{} {} -n {namespace}", text(owner, "/kind"), text(owner, "/name"));
            owner["uid"] = rig.get(&name)["metadata"]["uid"].take();
        }
    }
    objects
}

pub fn what_the_first_release_stored_is_taken_over_in_place(rig: &mut Rig) {
    rig.deploy_services();
    let traefik = Traefik::start(rig);
    let sets = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
    let in_set = patched(claim("blog/web", &["blog.test"]), &annotation("layout", "listener-set"));
    let sources = list(&[web(), in_set, exposed("shop/web", HOSTNAME)]);
    rig.send("create", &sources);
    let [first, _] = ["shop", "blog"].map(|namespace| rig.issue(namespace));
    rig.await_policy_cache();
    rig.apply(&[patched(traefik.edge(), &sets)]);
    let mut left = left_by_the_first_release(rig);
    for listener in left.iter_mut().filter_map(|it| it.pointer_mut("/spec/listeners/0")) {
        listener["port"] = traefik.https.into();
    }
    rig.send("create", &list(&left));
    let _backend = Backend::of(rig, "shop");
    eventually(|| traefik.request(rig, HOSTNAME), first.then("shop"));
    let stored = |rig: &Rig, pointer: &str| -> Vec<Value> {
        let all = rig.all("gateways,httproutes,listenersets,referencegrants");
        all.iter().map(|it| it.pointer(pointer).cloned().unwrap_or_default()).collect()
    };
    let identities = |rig: &Rig| ["/metadata/uid", "/spec"].map(|it| stored(rig, it));
    let (before, probe) = (identities(rig), traefik.probe(rig, HOSTNAME));

    rig.configure(&json!({ "gracePeriodSeconds": 600 }));
    let _companion = Companion::start(rig, "");
    until(|| stored(rig, "/metadata/ownerReferences").iter().all(|it| items(it).is_empty()));
    rig.send("delete", &sources);
    until(|| rig.reasons(EDGE).iter().filter(|it| *it == "InGracePeriod").count() == 2);
    rig.assert_no_write(|| ());
    assert_eq!(identities(rig), before);
    assert_eq!(indexes(probe, &[first]), [Ok(0)]);
    let actions = rig.actions();
    assert!(actions.iter().all(|it| it.starts_with("patch")), "{actions:?}");
}
