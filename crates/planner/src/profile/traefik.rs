//! Traefik. The port is left to the user, since it is that of whichever entry point they gave it.

use super::{Profile, STANDARD};
use crate::options::Choice;

pub(super) const PROFILE: Profile = Profile {
    name: "traefik",
    is_for: |controller| controller == "traefik.io/gateway-controller",
    // One missing Secret marks the whole Gateway as not accepted.
    defaults: &[Choice::WaitForIssuance(true)],
    ..STANDARD
};
