//! Our labels, and the annotations that the companion puts on the objects that it writes.

/// The companion's field manager, and the value of [`OWNER_LABEL`] on its objects.
pub const NAME: &str = "gateway-cert";
/// The field manager of a write that ends grace periods.
pub(crate) const RELEASE_MANAGER: &str = "gateway-cert-release";
/// The companion never changes or deletes an object that lacks this label.
pub const OWNER_LABEL: &str = "app.kubernetes.io/managed-by";
/// On the companion's objects: the `namespace/name` of the Gateway that each was written for.
pub const GATEWAY_ANNOTATION: &str = "gateway-cert-operator.io/for-gateway";
/// On its grants: a ValidatingAdmissionPolicy lets only cert-manager write the Secret that it opens.
pub(crate) const PROTECTS_SECRET_LABEL: &str = "gateway-cert-operator.io/protects-secret";
/// On a route: the Secret of its namespace with which it claims its hostnames. As a label, it lets the
/// policy list those routes alone.
pub const SECRET_LABEL: &str = "gateway-cert-operator.io/secret";
/// On its ListenerSets: the `namespace/name` of the Certificate, or the id of the route as a claimant.
pub(crate) const CERTIFICATE_ANNOTATION: &str = "gateway-cert-operator.io/for-certificate";
/// On its routes and their grants: the `namespace/name` of the Service.
pub(crate) const SERVICE_ANNOTATION: &str = "gateway-cert-operator.io/for-service";
/// On those too: the Gateway that the Service named. An earlier release would delete a grant that
/// had [`GATEWAY_ANNOTATION`] and opened no Secret.
pub(crate) const VIA_ANNOTATION: &str = "gateway-cert-operator.io/via-gateway";
/// On its routes: the `section-name` of a Service that has one. Such a route follows no other listener.
pub(crate) const SECTION_ANNOTATION: &str = "gateway-cert-operator.io/section-name";
/// On a route that was there before any consent, and may stay while `allowedNamespaces` is not set.
pub(crate) const ADOPTED_ANNOTATION: &str = "gateway-cert-operator.io/kept-as-found";
/// The listeners for which cert-manager creates no Certificate.
pub(crate) const IGNORE_LISTENERS: &str = "cert-manager.io/ignore-tls-listeners";
/// On a Certificate, before `kind`, `name` and `namespace`: the parent of the routes of its challenges.
pub(crate) const CHALLENGE_PARENT: &str = "acme.cert-manager.io/http01-parentref";
