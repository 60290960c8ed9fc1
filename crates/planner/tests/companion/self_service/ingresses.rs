//! Routes beside the Certificate that cert-manager wrote for an Ingress.

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use super::{EDGE, GENERATED, Tenants, WWW, asking, on};

const SHIMS: &str = "shop/web-tls";
const API: &str = "api.shop.apps.test";

fn owners() -> Value {
    json!([{ "apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "name": "web", "uid": "1", "controller": true }])
}

impl Tenants {
    /// With an issued Certificate as ingress-shim writes it, and then `patch`.
    fn with_ingress(hostnames: &[&str], patch: &Value) -> Self {
        let mut tenants = Self::new();
        let certificate = json!({
            "metadata": {
                "annotations": null, "ownerReferences": owners(),
                "labels": { "app.kubernetes.io/instance": "shop", "tier": "web" },
            },
            "spec": {
                "secretName": "web-tls", "dnsNames": hostnames, "privateKey": { "algorithm": "ECDSA" },
                "issuerRef": { "kind": "ClusterIssuer", "name": "ca" },
            },
        });
        tenants.put(Kind::CERTIFICATE, SHIMS, &certificate);
        tenants.put(Kind::CERTIFICATE, SHIMS, patch);
        tenants.set_ready(SHIMS, "True");
        tenants
    }

    fn owners(&self) -> &Value {
        &self.certificate(SHIMS)["metadata"]["ownerReferences"]
    }
}

#[test]
fn a_route_is_served_with_that_secret_and_nothing_is_issued() {
    for names in [&[WWW][..], &[WWW, API], &["*.shop.apps.test"]] {
        let mut tenants = Tenants::with_ingress(names, &json!({}));
        let spec = tenants.certificate(SHIMS)["spec"].clone();
        tenants.route("shop/web", &[WWW]);
        assert_eq!(tenants.settle(), ["shop/web CertificateTakenOver"]);
        assert_eq!((tenants.certificates(), tenants.served().len()), (vec![SHIMS], names.len()));
        assert_eq!(tenants.verdict(SHIMS), "True Served");

        let certificate = tenants.certificate(SHIMS);
        assert_eq!((&certificate["spec"], tenants.owners()), (&spec, &json!([])));
        assert_eq!(certificate["metadata"]["labels"], json!({ "tier": "web" }));
    }
}

#[test]
fn it_goes_back_to_its_ingress_a_grace_period_after_its_last_route_on_any_gateway() {
    let mut tenants = Tenants::with_ingress(&[WWW, API], &json!({}));
    tenants.put(Kind::GATEWAY, "infra/inner", &json!({}));
    tenants.route("shop/web", &[WWW]);
    tenants.route("shop/api", &[API]);
    tenants.put(Kind::HTTP_ROUTE, "shop/api", &on(&["inner"]));
    tenants.settle();
    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.wait(300);
    assert_eq!(
        (
            &tenants.certificate(SHIMS)["metadata"]["annotations"][ours("gateway-name")],
            tenants.owners()
        ),
        (&json!("infra/inner"), &json!([]))
    );

    tenants.delete(Kind::HTTP_ROUTE, "shop/api");
    tenants.wait(295);
    assert_eq!(*tenants.owners(), json!([]));
    tenants.wait(5);
    assert_eq!(*tenants.owners(), owners());
    assert_eq!(tenants.certificate(SHIMS)["metadata"]["annotations"], json!({}));
}

#[test]
fn it_gets_the_issuer_and_the_fields_that_the_route_states_and_keeps_the_rest() {
    let other =
        json!({ "spec": { "issuerRef": { "name": "not-allowed" }, "renewBeforePercentage": 30 } });
    let mut tenants = Tenants::with_ingress(&[WWW], &other);
    tenants.route("shop/web", &[WWW]);
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("renew-before", "48h"));
    tenants.settle();
    let spec = &tenants.certificate(SHIMS)["spec"];
    assert_eq!(
        [&spec["issuerRef"]["name"], &spec["privateKey"]["algorithm"], &spec["renewBefore"]],
        ["ca", "ECDSA", "48h"]
    );
    assert_eq!(spec["renewBeforePercentage"], Value::Null);
}

#[test]
fn one_with_a_name_that_the_namespace_may_not_have_is_left_alone() {
    let neighbours = "www.blog.apps.test";
    for (names, spec) in [
        (&[WWW, neighbours][..], json!({})),
        (&[WWW], json!({ "commonName": neighbours })),
        (&[WWW], json!({ "literalSubject": format!("CN={neighbours}") })),
    ] {
        let mut tenants = Tenants::with_ingress(names, &json!({ "spec": spec }));
        let before = tenants.certificate(SHIMS).clone();
        tenants.route("shop/web", &[WWW]);
        assert_eq!(
            tenants.settle(),
            ["shop/web DuplicateCertificate", "shop/web CertificateWritten"]
        );
        assert_eq!((tenants.certificates(), tenants.served()), (vec![SHIMS, GENERATED], vec![WWW]));
        assert_eq!(*tenants.certificate(SHIMS), before);
    }
}

#[test]
fn a_route_whose_issuer_is_not_allowed_takes_nothing_over() {
    let mut tenants = Tenants::with_ingress(&[WWW], &json!({}));
    tenants.route("shop/web", &[WWW]);
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("cluster-issuer", "private"));
    assert_eq!(tenants.settle(), ["shop/web IssuerNotAllowed"]);
    assert_eq!((tenants.owners(), tenants.served().len()), (&owners(), 0));
}

#[test]
fn one_that_names_the_gateway_outlasts_its_ingress_while_a_route_with_no_issuer_has_its_hostname() {
    let named = json!({ "metadata": { "annotations": { ours("gateway-name"): EDGE } } });
    let mut tenants = Tenants::with_ingress(&[WWW], &named);
    tenants.settle();
    assert_eq!(*tenants.owners(), owners());
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &json!({ "spec": { "hostnames": [WWW] } }));
    tenants.wait(1000);
    assert_eq!(*tenants.owners(), json!([]));

    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.wait(300);
    assert_eq!((tenants.owners(), tenants.served()), (&owners(), vec![WWW]));
}
