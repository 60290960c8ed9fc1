//! The Gateway controller of Google Kubernetes Engine.

use super::{Profile, STANDARD};
use crate::options::Choice;

pub(super) const PROFILE: Profile = Profile {
    name: "gke",
    is_for: |controller| controller == "networking.gke.io/gateway",
    // One missing Secret breaks the whole Gateway.
    defaults: &[Choice::WaitForIssuance(true)],
    ..STANDARD
};
