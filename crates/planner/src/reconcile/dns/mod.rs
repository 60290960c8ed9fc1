//! Gives each hostname that a namespace is entitled to a DNSEndpoint, from which external-dns makes its
//! record and `gateway-cert edge` its rule and its login.
//!
//! | Module | Question |
//! |---|---|
//! | `hostnames` | Which hostnames are those, who has each, and is it served? |
//! | `plan` | Which DNSEndpoints are written or deleted? |
//! | `notice` | What is a tenant told? |

mod hostnames;
mod notice;
mod plan;

pub(super) use plan::DnsInput;
pub use plan::{DnsPlan, DnsTarget};
