//! The layers of a Gateway's options: its profile's defaults, the policy's settings, the settings
//! for its class, then its annotations. A later layer wins.

use super::{
    choice::{Choice, DEFINITIONS},
    options::Options,
    profile::{Profile, STANDARD},
    settings::Settings,
    value,
};
use crate::k8s::{
    BadValue, DETACH_POLICIES, DETACH_ROUTES, Gateway, HTTPS_PORT, Listener,
    annotation::REMOVED_AT_GENERATION,
};

/// What the settings and the annotations choose for one Gateway.
pub(crate) struct Layers {
    choices: Vec<Choice>,
    /// The annotations behind our prefix that are no option.
    pub unknown_annotations: Vec<String>,
}

/// An option annotation with a bad value.
pub(crate) struct BadAnnotation {
    pub annotation: String,
    pub bad: BadValue,
}

impl Layers {
    pub fn read(settings: &Settings, gateway: &Gateway) -> Result<Self, BadAnnotation> {
        let mut choices: Vec<_> = settings.choices_for(&gateway.class).cloned().collect();
        let mut unknown_annotations = Vec::new();
        for (name, text) in gateway.annotations.all_ours() {
            let annotation = name.to_owned();
            match DEFINITIONS.iter().find(|option| option.annotation == name) {
                Some(option) => choices.push(
                    (option.parse)(&text.into())
                        .map_err(|bad| BadAnnotation { annotation, bad })?,
                ),
                None if name == DETACH_POLICIES => choices.push(Choice::DetachPolicies(
                    value::hostnames(&text.into())
                        .map_err(|bad| BadAnnotation { annotation, bad })?,
                )),
                // These are about one write, and are no options.
                None if [DETACH_ROUTES, REMOVED_AT_GENERATION].contains(&name) => {}
                None => unknown_annotations.push(annotation),
            }
        }
        Ok(Self { choices, unknown_annotations })
    }

    /// The profile that a layer names. Without one, the Gateway's class decides.
    pub fn profile(&self) -> Option<&'static Profile> {
        self.choices.iter().rev().find_map(|choice| match choice {
            Choice::Profile(profile) => Some(*profile),
            _ => None,
        })
    }

    /// The options as far as they are known without the class and the Namespaces.
    pub fn stated(&self) -> Options {
        self.apply(Options::of(&STANDARD, HTTPS_PORT))
    }

    /// The options for the write of `gateway` over `before`.
    pub fn over(&self, profile: &'static Profile, gateway: &Gateway, before: &Gateway) -> Options {
        let port = profile.has_fixed_ports.then(|| port_in_use(gateway, before)).flatten();
        self.apply(Options::of(profile, port.unwrap_or(HTTPS_PORT)))
    }

    fn apply(&self, mut options: Options) -> Options {
        for choice in &self.choices {
            options.set(choice.clone());
        }
        options
    }
}

/// That of the stored managed listeners, so that none moves, or else of the manual HTTPS ones.
/// `None` if those have several, of which any could be for a private audience.
fn port_in_use(gateway: &Gateway, before: &Gateway) -> Option<u16> {
    if let Some(stored) = before.managed().next() {
        return Some(stored.binding().port);
    }
    let mut https = gateway.manual().map(Listener::binding).filter(|it| it.protocol == "HTTPS");
    let port = https.next()?.port;
    https.all(|other| other.port == port).then_some(port)
}
