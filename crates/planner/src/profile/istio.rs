//! Istio.

use super::{Profile, STANDARD};
use crate::{name::MAX_LABEL, options::Choice};

pub(super) const PROFILE: Profile = Profile {
    name: "istio",
    is_for: |controller| controller == "istio.io/gateway-controller",
    // A listener's name becomes that of a Service's port.
    defaults: &[Choice::MaxNameLength(MAX_LABEL)],
    ..STANDARD
};
