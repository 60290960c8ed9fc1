//! Who owns each hostname of a Gateway. Certificates, Services, checks and `explain` all read this table.

mod holder;
mod owner;
mod route_owner;
mod table;

pub(crate) use holder::HostnameUse;
pub(crate) use owner::{Owner, Place};
pub(crate) use route_owner::RouteOwner;
pub(crate) use table::{ANY_HOSTNAME, Ownership};
