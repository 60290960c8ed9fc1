//! The kinds that the planner does not know, and how a request is sent.

mod config;
mod resource;

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use gateway_cert_manifests::is_name;
use gateway_cert_planner::{Kind, NAME, OWNER_LABEL};
use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec,
};
use kube::{
    Api, Client,
    api::{ApiResource, GroupVersionKind, ObjectMeta, PatchParams, PostParams},
};
use tokio::time::timeout;

pub use config::load_config;
pub use resource::{Packed, Resource};

/// A webhook has at most 30 seconds, and the API server's word on that says more than ours.
const TIMEOUT: Duration = Duration::from_secs(35);
/// How long the API server is asked to keep a watch open.
pub const WATCH_SECONDS: u32 = 60;

/// A client that gives up on a connection once it is silent for longer than any watch. Else a node
/// that dies during a list would leave the controller waiting for ever.
pub async fn connect() -> anyhow::Result<Client> {
    let way_out = "Run in a Pod, or point KUBECONFIG at a kubeconfig file";
    let mut config = load_config(None, None, way_out).await?;
    config.read_timeout = Some(Duration::from_secs(WATCH_SECONDS.into()) + TIMEOUT);
    Ok(config.try_into()?)
}

pub const CONFIG_MAPS: Kind = Kind { name: "ConfigMap", plural: "configmaps", ..Kind::SERVICE };
pub const DEPLOYMENTS: Kind =
    Kind { group: "apps", version: "v1", name: "Deployment", plural: "deployments" };
pub const WEBHOOKS: Kind = Kind {
    group: "admissionregistration.k8s.io",
    version: "v1",
    name: "MutatingWebhookConfiguration",
    plural: "mutatingwebhookconfigurations",
};
pub const EVENTS: Kind =
    Kind { group: "events.k8s.io", version: "v1", name: "Event", plural: "events" };
pub const LEASES: Kind =
    Kind { group: "coordination.k8s.io", version: "v1", name: "Lease", plural: "leases" };

/// What to install to get `kind`.
pub fn source(kind: Kind) -> &'static str {
    match kind {
        Kind::CERTIFICATE => "cert-manager",
        Kind::DNS_ENDPOINT => "the DNSEndpoint CRD of external-dns",
        Kind::POLICY => "Kubewarden, or the chart with policy.host=standalone",
        _ if kind.group == Kind::GATEWAY.group => "the CRDs of Gateway API, v1.2 or later",
        _ => "Kubernetes with that API enabled",
    }
}

/// As kubectl takes it, such as `certificates.cert-manager.io`.
pub fn resource_name(Kind { plural, group, .. }: Kind) -> String {
    if group.is_empty() { plural.into() } else { format!("{plural}.{group}") }
}

pub fn everywhere<D>(kind: Kind, client: &Client) -> Api<Resource<D>> {
    Api::all_with(client.clone(), &resource(kind))
}

pub fn within<D>(kind: Kind, client: &Client, namespace: &str) -> Api<Resource<D>> {
    Api::namespaced_with(client.clone(), namespace, &resource(kind))
}

/// Whether the API server has `kind`.
pub async fn serves(client: &Client, kind: Kind) -> Result<bool, Failure> {
    let version = kind.api_version();
    let listed = match kind.group {
        "" => send(client.list_core_api_resources(&version)).await,
        // The client logs a warning for each request to a group that is not there.
        _ if !serves_group(client, &version).await? => return Ok(false),
        _ => send(client.list_api_group_resources(&version)).await,
    };
    match listed {
        Ok(list) => Ok(list.resources.iter().any(|resource| resource.name == kind.plural)),
        Err(Failure { code: Some(404), .. }) => Ok(false),
        Err(failure) => Err(failure),
    }
}

async fn serves_group(client: &Client, version: &str) -> Result<bool, Failure> {
    let groups = send(client.list_api_groups()).await?.groups;
    Ok(groups.iter().flat_map(|group| &group.versions).any(|it| it.group_version == version))
}

/// `kind` at the version that the API server has, if it has any.
pub async fn served_version(client: &Client, kind: Kind) -> Result<Option<Kind>, Failure> {
    for version in [kind].into_iter().chain(kind.earlier_version()) {
        if serves(client, version).await? {
            return Ok(Some(version));
        }
    }
    Ok(None)
}

/// Whether the API server lets this client do that.
pub async fn allows(client: &Client, request: ResourceAttributes) -> Result<bool, Failure> {
    let spec = SelfSubjectAccessReviewSpec {
        resource_attributes: Some(request),
        non_resource_attributes: None,
    };
    let review = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
    let answer = send(Api::all(client.clone()).create(&post(), &review)).await?;
    Ok(answer.status.is_some_and(|status| status.allowed))
}

fn resource(Kind { group, version, name, plural }: Kind) -> ApiResource {
    ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, name), plural)
}

/// Parses a flag. A name goes into a URL and a field selector, where other characters have a meaning.
pub fn name(text: &str) -> Result<String, &'static str> {
    is_name(text).then(|| text.to_owned()).ok_or("use a-z, 0-9, dashes and dots")
}

/// Why a request did not succeed.
#[derive(Debug)]
pub struct Failure {
    /// The HTTP status, if the API server answered.
    pub code: Option<u16>,
    pub cause: String,
}

impl Failure {
    /// The object is not as it was last seen: made, changed or deleted since.
    pub fn is_race(&self) -> bool {
        matches!(self.code, Some(404 | 409))
    }

    /// For a first request that had no reason of its own to fail.
    pub fn unusable(self) -> anyhow::Error {
        let Self { cause, .. } = self;
        anyhow::anyhow!("cannot use the API server. Check its address and the credentials: {cause}")
    }

    /// Whether the same request may well succeed in a moment.
    pub fn is_passing(&self) -> bool {
        matches!(self.code, None | Some(429 | 500..))
    }
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self { code: Some(status.code), cause: status.message },
            error => Self { code: None, cause: anyhow::Error::new(error).root_cause().to_string() },
        }
    }
}

/// Awaits `request`, but not for ever: the client itself would.
pub async fn send<T>(request: impl Future<Output = kube::Result<T>>) -> Result<T, Failure> {
    let silence = |_| Failure { code: None, cause: format!("no answer within {TIMEOUT:?}") };
    Ok(timeout(TIMEOUT, request).await.map_err(silence)??)
}

/// Pauses between attempts that never end: a quarter of a second at first, and at most half a minute.
pub fn backoff() -> ExponentialBackoff {
    ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(125))
        .with_max_delay(Duration::from_secs(15))
        .with_jitter()
        .without_max_times()
        .build()
}

/// The label selector for the companion's objects.
pub fn ours() -> String {
    format!("{OWNER_LABEL}={NAME}")
}

/// For a new object of ours.
pub fn metadata(name: String) -> ObjectMeta {
    let labels = Some([(OWNER_LABEL.into(), NAME.into())].into());
    ObjectMeta { name: Some(name), labels, ..ObjectMeta::default() }
}

pub fn post() -> PostParams {
    PostParams { field_manager: Some(NAME.into()), ..PostParams::default() }
}

pub fn patch() -> PatchParams {
    PatchParams { field_manager: Some(NAME.into()), ..PatchParams::default() }
}
