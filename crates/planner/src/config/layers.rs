//! The layers of a Gateway's options: its profile's defaults, the policy's settings, the settings
//! for its class, then its annotations. A later layer wins.

use super::{
    choice::{Choice, DEFINITIONS},
    options::Options,
    profile::{Profile, STANDARD},
    settings::Settings,
    value,
};
use crate::k8s::{BadValue, DETACH_POLICIES, DETACH_ROUTES, Gateway};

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
                // It confirms one write, and is no option.
                None if name == DETACH_ROUTES => {}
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
        self.over(&STANDARD)
    }

    pub fn over(&self, profile: &'static Profile) -> Options {
        let mut options = Options::of(profile);
        for choice in &self.choices {
            options.set(choice.clone());
        }
        options
    }
}
