//! Kubernetes: names, hostnames, selectors, the objects that the planner reads, and the [`Cluster`]
//! that lists them.

pub(crate) mod annotation;
mod attached_policy;
mod bad_value;
mod binding;
mod certificate;
mod class;
mod cluster;
mod condition;
mod dns_endpoint;
pub(crate) mod duration;
mod gateway;
pub(crate) mod gateway_ref;
mod gateway_status;
mod grant;
mod hostname;
mod hostname_set;
mod ingress;
mod issuer;
pub(crate) mod json_peek;
mod kind;
mod kubewarden;
mod labels;
pub(crate) mod lenient;
mod listener;
mod listener_defaults;
mod listener_json;
mod listener_set;
mod metadata;
mod name;
mod namespace;
mod own_secret;
mod parent_refs;
mod reference;
mod route;
mod route_rule;
mod scope;
mod secret_check;
mod section;
mod selector;
mod service;
mod string_map;

pub(crate) use annotation::{
    ALLOWED_ISSUERS, ALLOWED_NAMESPACES, ALLOWED_ROUTES, DETACH_POLICIES, DETACH_ROUTES,
    GATEWAY_NAME, GATEWAY_NAMESPACE, LAYOUT, MAX_LISTENERS_PER_NAMESPACE, PORT, PREFIX,
    TLS_OPTIONS,
};
pub(crate) use attached_policy::{AttachedPolicy, PolicyTarget};
pub use bad_value::BadValue;
pub(crate) use binding::{Binding, Conflict, HTTPS_PORT};
pub use certificate::named_gateways;
pub(crate) use certificate::{Certificate, MAX_DNS_NAMES, SERVED, SpecError};
pub(crate) use certificate::{trim_certificate, trim_certificate_status};
pub(crate) use class::GatewayClass;
pub use cluster::{Cluster, LookupError, Query, Within};
pub(crate) use condition::{Condition, first_fault};
pub(crate) use dns_endpoint::EXTERNAL_DNS_PREFIXES;
pub use dns_endpoint::{DnsEndpoint, DnsRecord, TunnelRequest, TunnelStatus};
pub use gateway::Gateway;
pub(crate) use gateway_status::{GatewayStatus, usable_address};
pub(crate) use grant::{GrantSpec, ReferenceGrant};
pub use hostname::{Hostname, HostnameFault};
pub(crate) use hostname_set::HostnameSet;
pub(crate) use ingress::{Ingress, TlsHost};
pub(crate) use issuer::{CLUSTER_ISSUER, ISSUER, IssuerRef};
pub use kind::Kind;
pub(crate) use labels::{
    ADOPTED_ANNOTATION, CHALLENGE_PARENT, IGNORE_LISTENERS, PROTECTS_SECRET_LABEL, RELEASE_MANAGER,
    SECTION_ANNOTATION, SERVICE_ANNOTATION, VIA_ANNOTATION,
};
pub use labels::{GATEWAY_ANNOTATION, NAME, OWNER_LABEL, SECRET_LABEL};
pub(crate) use listener::{
    CHECK_PREFIX, MANAGED_PREFIX, MAX_LISTENERS, MAX_SECRETS, RouteKind, SHARED_NAME,
};
pub use listener::{Listener, Slots};
pub(crate) use listener_set::{ListenerSet, StoredSet};
pub(crate) use metadata::{Metadata, Named, OwnerReference, Stored};
pub use name::ObjectName;
pub(crate) use name::{MAX_LABEL, MAX_SUBDOMAIN, cut, is_label, is_subdomain};
pub(crate) use namespace::{NamespaceScope, Namespaces};
pub(crate) use own_secret::describe_claimant;
pub use own_secret::{as_certificate, claiming_object, names_secret};
pub(crate) use parent_refs::{MAX_PARENTS, ParentRefs};
pub(crate) use reference::{Reference, SECRET};
pub use route::RouteId;
pub(crate) use route::{ROUTE_KINDS, Route, RouteSpec, SOLVER_LABEL, trim_route_status};
pub use scope::{Dependency, Scope};
pub(crate) use secret_check::SecretCheck;
pub(crate) use section::Section;
pub use section::{ListenerId, NotAttached};
pub use selector::LabelSelector;
pub(crate) use service::Service;
