//! Who owns each hostname of a Gateway. Certificates, Services, checks and `explain` all read this table.

mod holder;
mod serving_listener;
mod table;
mod tenant_route;

pub(crate) use holder::HostnameUse;
pub(crate) use serving_listener::{Place, ServingListener};
pub(crate) use table::{ANY_HOSTNAME, Ownership};
pub(crate) use tenant_route::TenantRoute;
