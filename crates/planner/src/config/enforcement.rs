//! `enforceHostnames`: which of a tenant's hostnames get its route, ListenerSet or Certificate rejected.

/// From least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Enforcement {
    /// `false`: none. Its author is only warned.
    Warn,
    /// The default: those that another namespace holds, or that an entry keeps for one.
    Held,
    /// `true`: also the free ones for which the tenant has no consent.
    All,
}

impl From<bool> for Enforcement {
    fn from(is_enforced: bool) -> Self {
        if is_enforced { Self::All } else { Self::Warn }
    }
}
