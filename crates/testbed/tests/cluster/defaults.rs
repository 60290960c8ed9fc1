//! With no option set, neither a neighbour nor a slip of the owner's changes what shop's clients get.

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, left, web},
    objects::{ours, patched, plain},
};
use gateway_cert_testbed::rig::{
    Backend, Client, Companion, EnvoyGateway, POLICY, Probe, Reply, Rig, Traefik, eventually, until,
};
use serde_json::{Value, json};

use crate::{faults::create_nested, self_service::with_sets, traffic::routed};

/// The default install, on which shop and blog are served and shop's clients are sending requests.
struct Scene<'a> {
    rig: &'a mut Rig,
    companion: Companion,
    /// The Gateway as Git has it.
    manifest: Value,
    port: u16,
    served: Reply,
    probes: Vec<Probe>,
    _backends: [Backend; 2],
}

/// Blog's route for shop's `/login`.
pub fn login_route() -> Value {
    let rule = json!({
        "matches": [{ "path": { "type": "Exact", "value": "/login" } }],
        "backendRefs": [{ "name": "web", "port": 80 }],
    });
    let spec = json!({ "hostnames": ["shop.test"], "rules": [rule] });
    patched(plain("HTTPRoute", "blog/login"), &json!({ "spec": spec }))
}

impl<'a> Scene<'a> {
    fn new(rig: &'a mut Rig, gateway: Value, port: u16) -> Self {
        rig.try_deploy().succeeded();
        rig.roll_out();
        rig.kubectl("label namespace shop blog tenant=true");
        let companion = Companion::start(rig, "");
        // Any route can attach to shop's listener, so only the checks keep blog's away.
        let open = patched(with_sets(gateway), &annotation("allowed-routes", "All"));
        let manifest = patched(open, &annotation("allowed-namespace-selector", "tenant=true"));
        rig.apply(&[manifest.clone(), web(), claim("blog/web", &["blog.test"])]);
        let backends = ["shop", "blog"].map(|namespace| routed(rig, namespace));
        let [served, _] = ["shop", "blog"].map(|namespace| rig.issue(namespace).then(namespace));
        eventually(|| rig.served("edge"), ["blog.test", "shop.test"]);
        Self { rig, companion, manifest, port, served, probes: Vec::new(), _backends: backends }
    }

    fn client(&self, hostname: &str) -> Client {
        Client::new(&self.rig.authority, self.port, hostname)
    }

    fn play(mut self) {
        eventually(|| self.client("shop.test").request(), self.served.clone());
        eventually(|| self.client("blog.test").request().answer, "blog");
        self.rig.await_policy_cache();
        self.probes = vec![
            Probe::start(self.client("shop.test")),
            Probe::on_one_connection(self.client("shop.test")),
        ];

        self.a_neighbour_asks_for_the_hostname();
        self.a_neighbour_puts_the_hostname_in_its_secret();
        self.a_neighbour_adds_a_hostname_that_sorts_first();
        self.the_owner_slips();
        self.the_webhook_fails();

        assert!(self.client("shop.test").gets_http2());
        self.rig.assert_nothing_was_dropped();
        for probe in self.probes.drain(..) {
            assert_eq!(probe.finish(), std::slice::from_ref(&self.served));
        }
        self.a_confirmed_loss_stays_in_sight();
    }

    fn a_neighbour_asks_for_the_hostname(&self) {
        let (rig, blog) = (&self.rig, self.rig.tenant("blog"));
        let mut listener = left("mine", "shop.test", &json!({ "name": "web-tls" }));
        listener["port"] = self.port.into();
        for thief in [
            login_route(),
            patched(
                plain("TLSRoute", "blog/tls"),
                &json!({ "spec": { "hostnames": ["shop.test"] } }),
            ),
            patched(
                plain("ListenerSet", "blog/set"),
                &json!({ "spec": { "listeners": [listener] } }),
            ),
            claim("blog/web", &["blog.test", "shop.test"]),
        ] {
            rig.try_apply_as(&blog, &thief).assert_rejected("HostnameTaken");
        }
        let routes = "/apis/gateway.networking.k8s.io/v1/namespaces/blog/httproutes";
        create_nested(rig, routes, login_route()).assert_rejected("nested more than 18 deep");
    }

    fn a_neighbour_puts_the_hostname_in_its_secret(&self) {
        let (rig, blog) = (&self.rig, self.rig.tenant("blog"));
        let forged = rig.secret("blog/web-tls", &["blog.test", "shop.test"]).0;
        rig.try_apply_as(&blog, &forged).assert_rejected("only cert-manager may write it");
        let delete = format!("delete referencegrants --all --kubeconfig={}", blog.display());
        rig.try_kubectl(&delete, "").assert_rejected("only the companion may change it");
        // The checks skip a Certificate that names no Gateway.
        let unnamed =
            patched(claim("blog/web", &["shop.test"]), &annotation("gateway-name", Value::Null));
        rig.try_apply_as(&blog, &unnamed).assert_rejected("still serves the Secret");

        rig.try_apply_as(&blog, &rig.secret("blog/unserved", &["shop.test"]).0).succeeded();
        let renewed = rig.issue("blog").then("blog");
        eventually(|| self.client("blog.test").request(), renewed);
    }

    fn a_neighbour_adds_a_hostname_that_sorts_first(&self) {
        let (rig, blog) = (&self.rig, self.rig.tenant("blog"));
        let route = json!({ "spec": { "hostnames": ["api.blog.test"] } });
        for object in
            [claim("blog/api", &["api.blog.test"]), patched(plain("HTTPRoute", "blog/api"), &route)]
        {
            rig.try_apply_as(&blog, &object).succeeded();
        }
        let issued = rig.issue_named("certificate api -n blog", &["api.blog.test"]);
        eventually(|| self.client("api.blog.test").request(), issued.then("blog"));
    }

    fn the_owner_slips(&self) {
        let rig = &self.rig;
        let lacking =
            patched(self.manifest.clone(), &annotation("allowed-namespaces", Value::Null));
        rig.try_kubectl("replace -f -", lacking).assert_rejected("RoutesWouldDetach");
        rig.try_kubectl("label namespace shop tenant-", "").assert_rejected("RoutesWouldDetach");
        let narrower = json!({ "spec": { "settings": { "certificateSelector": "expose=true" } } });
        let patch = format!("patch {POLICY} --type=merge --patch-file=/dev/stdin");
        rig.try_kubectl(&patch, narrower).assert_rejected("RoutesWouldDetach");
        rig.send("replace", &self.manifest);
    }

    fn the_webhook_fails(&mut self) {
        self.rig.stop_webhook();
        let (rig, blog) = (&self.rig, self.rig.tenant("blog"));
        rig.try_apply_as(&blog, &login_route()).assert_rejected("failed calling webhook");
        // None of these can take a hostname.
        rig.kubectl("label httproute web -n blog team=a");
        rig.kubectl("label namespace blog team=a --overwrite");
        rig.send("create --dry-run=server", &plain("HTTPRoute", "infra/own"));
        rig.kubectl("delete httproute api -n blog");

        self.rig.remove_webhook();
        let replaced = self.rig.try_kubectl("replace -f -", &self.manifest);
        replaced.assert_rejected("gateway-cert-policy has not seen it");
        self.rig.patch(EDGE, &json!({ "metadata": { "labels": { "still": "writable" } } }));
        self.rig.roll_out();
        self.rig.send("replace", &self.manifest);
    }

    fn a_confirmed_loss_stays_in_sight(&self) {
        let rig = &self.rig;
        let confirmed = json!({ "labels": { "tenant": null }, "annotations": { ours("detach-routes"): "true" } });
        rig.patch("namespace shop", &json!({ "metadata": confirmed }));
        until(|| self.client("shop.test").request().answer != "shop");
        eventually(|| rig.verdict(WEB), "False NamespaceNotAllowed");
        let refused = r#"claims{gateway="infra/edge",reason="NamespaceNotAllowed"}"#;
        eventually(|| self.companion.count(refused), 1);
        let listed = rig.plugin("list -A --kubeconfig admin.kubeconfig", "").stdout;
        let says_why = |row: &str| row.contains("shop.test") && row.contains("NamespaceNotAllowed");
        assert!(listed.lines().any(says_why), "{listed}");
        rig.patch("namespace shop", &annotation("detach-routes", Value::Null));
    }
}

pub fn no_request_fails_and_no_connection_closes_on_traefik(rig: &mut Rig) {
    let traefik = Traefik::start(rig);
    Scene::new(rig, traefik.edge(), traefik.https).play();
}

pub fn nor_on_envoy_gateway(rig: &mut Rig) {
    let rig = &mut rig.another("envoy-defaults");
    let mut envoy_gateway = EnvoyGateway::start(rig);
    let scene = Scene::new(rig, EnvoyGateway::edge(), EnvoyGateway::HTTPS);
    envoy_gateway.start_envoy(scene.rig);
    scene.play();
}
