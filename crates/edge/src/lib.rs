//! Publishes hostnames through Cloudflare: a tunnel for each Gateway, a rule for each hostname, and an
//! Access application for each that needs a login.
//!
//! The planner has decided which hostnames those are, and the companion has written a `DNSEndpoint` for
//! each. A [`pass`] reads those and the account, and keeps nothing for the next one. What it has made
//! it knows by the name, which starts with `gateway-cert_OWNER_`. So it can be killed at any point.
//!
//! | Module | Holds |
//! |---|---|
//! | `config` | The [`Config`]. |
//! | `cloudflare` | The requests, and the objects that they carry. |
//! | `login` | Who may log in to a hostname, as Access policies. |
//! | `rules` | The rules of one tunnel. |
//! | `access`, `tunnels` | The writes that bring the account to those. |
//! | `guard` | Whether a hostname has its login, and so may have its rule. |
//! | `pass` | Their order. |

mod access;
mod cloudflare;
mod config;
mod guard;
mod login;
mod pass;
mod rules;
mod tunnels;

pub use config::{Config, ConfigError};
pub use pass::{Kubernetes, Outcome, pass, token_secret};
