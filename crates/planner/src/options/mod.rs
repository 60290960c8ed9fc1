//! The options for one Gateway, built from layers: its profile's defaults, the policy's settings,
//! the settings for the Gateway's class, then the Gateway's annotations.

mod layout;
mod namespaces;
mod routes;
mod settings;
mod value;

use serde_json::Value;

pub(crate) use layout::Layout;
pub(crate) use namespaces::{AllowedNamespaces, Consent};
pub(crate) use routes::AllowedRoutes;
pub use settings::Settings;
pub use value::BadValue;
pub(crate) use value::{boolean, word};

use crate::{
    annotation,
    cluster::Cluster,
    finding::Finding,
    gateway::Gateway,
    hostname::Hostname,
    name::MAX_SUBDOMAIN,
    naming,
    profile::{self, Profile},
};

#[derive(Debug)]
pub(crate) struct Options {
    pub port: u16,
    /// `None` if no layer sets it, which is not the same as an empty list: see [`Self::adopts`].
    pub allowed_namespaces: Option<AllowedNamespaces>,
    pub allowed_routes: Option<AllowedRoutes>,
    pub wait_for_issuance: bool,
    pub max_listeners_per_namespace: usize,
    pub max_name_length: usize,
    pub layout: Layout,
    pub profile: &'static Profile,
}

/// What the settings and the annotations choose for one Gateway. Later choices win.
pub(crate) struct Layers(Vec<Choice>);

/// One option as one layer sets it.
#[derive(Clone, Debug)]
pub(crate) enum Choice {
    Port(u16),
    AllowedNamespaces(AllowedNamespaces),
    AllowedRoutes(AllowedRoutes),
    WaitForIssuance(bool),
    MaxListenersPerNamespace(u16),
    MaxNameLength(usize),
    Layout(Layout),
    Profile(&'static Profile),
}

/// What an option is called in each kind of layer, and how its value is read.
struct Definition {
    setting: &'static str,
    annotation: &'static str,
    parse: fn(&Value) -> Result<Choice, BadValue>,
}

const DEFINITIONS: &[Definition] = &[
    Definition {
        setting: "port",
        annotation: annotation::PORT,
        parse: |v| value::number(v, 1..=u16::MAX).map(Choice::Port),
    },
    Definition {
        setting: "allowedNamespaces",
        annotation: annotation::ALLOWED_NAMESPACES,
        parse: |v| AllowedNamespaces::parse(v).map(Choice::AllowedNamespaces),
    },
    Definition {
        setting: "allowedRoutes",
        annotation: annotation::ALLOWED_ROUTES,
        parse: |v| AllowedRoutes::parse(v).map(Choice::AllowedRoutes),
    },
    Definition {
        setting: "waitForIssuance",
        annotation: "wait-for-issuance",
        parse: |v| value::boolean(v).map(Choice::WaitForIssuance),
    },
    Definition {
        setting: "maxListenersPerNamespace",
        annotation: annotation::MAX_LISTENERS_PER_NAMESPACE,
        parse: |v| value::number(v, 0..=u16::MAX).map(Choice::MaxListenersPerNamespace),
    },
    Definition {
        setting: "maxNameLength",
        annotation: "max-name-length",
        parse: |v| value::number(v, naming::MIN_LENGTH..=MAX_SUBDOMAIN).map(Choice::MaxNameLength),
    },
    Definition {
        setting: "layout",
        annotation: annotation::LAYOUT,
        parse: |v| Layout::parse(v).map(Choice::Layout),
    },
    Definition {
        setting: "profile",
        annotation: "profile",
        parse: |v| Profile::parse(v).map(Choice::Profile),
    },
];

impl Layers {
    /// An unknown annotation adds to `findings`, and a bad value is an error.
    pub fn read(
        settings: &Settings,
        gateway: &Gateway,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let mut choices: Vec<_> = settings.choices_for(&gateway.class).cloned().collect();
        for (name, text) in gateway.annotations.all_ours() {
            let annotation = name.to_owned();
            match DEFINITIONS.iter().find(|option| option.annotation == name) {
                Some(option) => choices.push(
                    (option.parse)(&text.into())
                        .map_err(|bad| Finding::BadAnnotation { annotation, bad })?,
                ),
                None => findings.push(Finding::UnknownAnnotation { annotation }),
            }
        }
        Ok(Self(choices))
    }

    /// Asks `cluster` for the Gateway's class, unless a layer names the profile.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn resolve(
        &self,
        gateway: &Gateway,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Options, Finding> {
        let named = self.0.iter().rev().find_map(|choice| match choice {
            Choice::Profile(profile) => Some(*profile),
            _ => None,
        });
        let detect = || Profile::of_class(&gateway.class, cluster, findings);
        Ok(self.over(named.map_or_else(detect, Ok)?))
    }

    /// The options as far as they are known without the class.
    pub fn stated(&self) -> Options {
        self.over(&profile::STANDARD)
    }

    fn over(&self, profile: &'static Profile) -> Options {
        let mut options = Options {
            port: 443,
            allowed_namespaces: None,
            allowed_routes: None,
            wait_for_issuance: false,
            max_listeners_per_namespace: usize::MAX,
            max_name_length: MAX_SUBDOMAIN,
            layout: Layout::PerHostname,
            profile,
        };
        for choice in profile.defaults.iter().chain(&self.0) {
            options.set(choice.clone());
        }
        options
    }
}

impl Options {
    /// What `gateway` says to a namespace that asks for a hostname.
    pub fn consent(&self, gateway: &Gateway, namespace: &str, hostname: &Hostname) -> Consent {
        match &self.allowed_namespaces {
            _ if namespace == gateway.namespace() => Consent::Granted,
            Some(allowed) => allowed.consent(namespace, hostname),
            None => Consent::Withheld,
        }
    }

    /// Nobody has said who may add hostnames, so a foreign listener is taken for one that
    /// gateway-cert-operator left, and kept.
    pub fn adopts(&self, before: &Gateway) -> bool {
        self.allowed_namespaces.is_none() && !self.withdraws(before)
    }

    /// Taking the annotation away is a word on the matter too, though only this write hears it.
    pub fn withdraws(&self, before: &Gateway) -> bool {
        let was_stated = before.annotations.ours(annotation::ALLOWED_NAMESPACES).is_some();
        self.allowed_namespaces.is_none() && was_stated
    }

    /// Whether `gateway` allows `namespace` no hostname at all.
    pub fn is_stranger(&self, gateway: &Gateway, namespace: &str) -> bool {
        let allowed = self.allowed_namespaces.as_ref();
        namespace != gateway.namespace() && !allowed.is_some_and(|allowed| allowed.names(namespace))
    }

    fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Port(port) => self.port = port,
            Choice::AllowedNamespaces(allowed) => self.allowed_namespaces = Some(allowed),
            Choice::AllowedRoutes(routes) => self.allowed_routes = Some(routes),
            Choice::WaitForIssuance(wait) => self.wait_for_issuance = wait,
            Choice::MaxListenersPerNamespace(max) => self.max_listeners_per_namespace = max.into(),
            Choice::MaxNameLength(max) => self.max_name_length = max,
            Choice::Layout(layout) => self.layout = layout,
            Choice::Profile(profile) => self.profile = profile,
        }
    }
}
