//! What a Gateway's controller has said of the Secrets that routes name.
//!
//! Neither the policy nor the companion may read a Secret, and the data plane does. So before a route's own
//! Secret takes any traffic, it gets a *check listener*, which has a hostname that no client can resolve
//! and takes no route. The status of that listener says whether the Secret can serve.

use serde_json::value::RawValue;

use super::{
    condition::first_fault, gateway_status::GatewayStatus, listener::Listener, name::ObjectName,
};

/// How far the check of one Secret is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum SecretCheck {
    /// It has no check listener, or the controller has not reported on that.
    Pending,
    Passed,
    /// The controller reports this condition.
    Failed(String),
}

/// Those of one Gateway.
#[derive(Clone, Debug, Default)]
pub(crate) struct SecretChecks {
    stored: Vec<(ObjectName, SecretCheck)>,
    /// A preview shows a change as made if it waits only for a check.
    pub are_assumed_to_pass: bool,
}

impl SecretChecks {
    /// `listeners` and `status` are those of a Gateway in the namespace `home`.
    pub(super) fn read(listeners: &[Listener], status: Option<&RawValue>, home: &str) -> Self {
        let mut checks = listeners.iter().filter(|listener| listener.is_check()).peekable();
        let status =
            checks.peek().and(status).and_then(|json| serde_json::from_str(json.get()).ok());
        let status: GatewayStatus = status.unwrap_or_default();
        let stored = checks.filter_map(|listener| {
            let conditions =
                Vec::from_iter(status.of_listener(listener.name()).unwrap_or_default());
            let check = match first_fault(&conditions) {
                Some(fault) if fault.status == "Unknown" => SecretCheck::Pending,
                Some(fault) => SecretCheck::Failed(fault.to_string()),
                None if conditions.iter().any(|it| it.is("ResolvedRefs", "True")) => {
                    SecretCheck::Passed
                }
                None => SecretCheck::Pending,
            };
            Some((listener.secret(home)?, check))
        });
        Self { stored: stored.collect(), are_assumed_to_pass: false }
    }

    pub fn of(&self, secret: &ObjectName) -> SecretCheck {
        match self.stored(secret) {
            None | Some(SecretCheck::Pending) if self.are_assumed_to_pass => SecretCheck::Passed,
            stored => stored.cloned().unwrap_or(SecretCheck::Pending),
        }
    }

    /// `None` if the Gateway has no check listener for `secret`.
    pub fn stored(&self, secret: &ObjectName) -> Option<&SecretCheck> {
        self.stored.iter().find_map(|(own, check)| (own == secret).then_some(check))
    }
}
