//! The edge's configuration file. `docs/reference/edge.md` has the format.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
};

use gateway_cert_planner::{Hostname, ObjectName};
use serde::Deserialize;
use serde_json::Value;
use serde_path_to_error::Segment;
use ureq::http::Uri;

/// One that has been checked.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Config {
    pub(crate) account_id: Id,
    owner: Label,
    #[serde(default)]
    pub(crate) api_url: ApiUrl,
    #[serde(default)]
    pub(crate) gateways: BTreeMap<GatewayName, Origin>,
    #[serde(default)]
    pub(crate) delete_tunnels: BTreeSet<GatewayName>,
    pub(crate) access: Option<Access>,
}

/// What is wrong with one value of the file.
#[derive(Debug)]
pub struct ConfigError {
    /// The keys and indexes that lead to the value.
    pub path: Vec<String>,
    /// The cause and the way out.
    pub message: String,
}

/// How cloudflared reaches one Gateway.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Origin {
    pub service: ServiceUrl,
    /// A file in cloudflared's Pod.
    pub ca_pool: Option<String>,
    /// The tunnel to use, in place of one of our own.
    pub adopt: Option<Id>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Access {
    pub team_name: Label,
    #[serde(default)]
    pub policies: BTreeMap<Label, People>,
    /// A visitor must pass one of the policies of the closest pattern.
    #[serde(default)]
    pub hostnames: BTreeMap<Pattern, BTreeSet<Label>>,
}

/// Who passes one named policy.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct People {
    pub emails: BTreeSet<Email>,
    pub email_domains: BTreeSet<Domain>,
    pub groups: BTreeSet<Id>,
    pub service_tokens: BTreeSet<Id>,
}

/// Declares text that is trimmed, in lower case, and what `parse` makes of it.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident($inner:ty), $expected:literal, $parse:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(try_from = "String")]
        pub(crate) struct $name(pub $inner);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(text: String) -> Result<Self, String> {
                let parse: fn(String) -> Option<$inner> = $parse;
                parse(text.trim().to_ascii_lowercase()).map(Self).ok_or_else(|| format!("{text:?} is not {}", $expected))
            }
        }
    };
}

checked_text!(
    /// It goes into a URL's path.
    Id(String), "an ID. Copy it from Cloudflare's dashboard", |text| {
    let digits = text.replace('-', "");
    (digits.len() == 32 && digits.chars().all(|c| c.is_ascii_hexdigit())).then_some(text)
});
checked_text!(
    /// It has no `_`, which separates the parts of a name in the account.
    Label(String), "a name. Use up to 63 letters, digits and dashes", |text| {
    ObjectName::new(&text, "x").is_valid().then_some(text)
});
checked_text!(GatewayName(ObjectName), "a Gateway. Write NAMESPACE/NAME", |text| {
    ObjectName::parse(&text).filter(ObjectName::is_valid)
});
checked_text!(Pattern(String), "a hostname, *.DOMAIN or *", |text| {
    if text == "*" { Some(text) } else { Some(text.parse::<Hostname>().ok()?.as_str().into()) }
});
checked_text!(Domain(String), "a domain, such as example.com", |text| domain(
    text.trim_start_matches('@')
));
checked_text!(Email(String), "one email address", |text| {
    let (user, host) = text.split_once('@')?;
    let is_user = !user.is_empty() && !user.contains([' ', ',', '<', '*']);
    is_user.then_some(format!("{user}@{}", domain(host)?))
});
checked_text!(
    /// cloudflared takes no path.
    ServiceUrl(String), "the HTTPS address of a Service, such as https://edge.infra.svc", |text| {
    let url: Uri = text.parse().ok()?;
    let is_plain = url.scheme_str() == Some("https") && url.path_and_query()? == "/" && !text.contains('@');
    is_plain.then_some(format!("https://{}", url.authority()?))
});
checked_text!(
    /// The token goes with each request.
    ApiUrl(String), "an https URL. Only a loopback address may have http", |text| {
    let url: Uri = text.parse().ok()?;
    let is_safe = url.scheme_str() == Some("https") || (url.scheme_str() == Some("http") && is_loopback(&text));
    is_safe.then(|| text.trim_end_matches('/').into())
});

pub(crate) fn is_loopback(url: &str) -> bool {
    let ip = |url: Uri| url.host()?.trim_matches(['[', ']']).parse::<IpAddr>().ok();
    url.parse().ok().and_then(ip).is_some_and(|ip| ip.is_loopback())
}

fn domain(text: &str) -> Option<String> {
    Some(text.parse::<Hostname>().ok().filter(|_| !text.contains('*'))?.as_str().into())
}

impl Default for ApiUrl {
    fn default() -> Self {
        Self("https://api.cloudflare.com/client/v4".into())
    }
}

impl Config {
    /// # Errors
    /// For the first value that is wrong.
    pub fn from_json(json: &Value) -> Result<Self, ConfigError> {
        let config: Self = serde_path_to_error::deserialize(json).map_err(|error| {
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => index.to_string(),
                other => other.to_string(),
            };
            ConfigError {
                path: error.path().iter().map(step).collect(),
                message: error.to_string(),
            }
        })?;
        let error = |path: &str, message| {
            Err(ConfigError { path: path.split('/').map(Into::into).collect(), message })
        };
        if let Some(GatewayName(both)) =
            config.delete_tunnels.iter().find(|it| config.gateways.contains_key(it))
        {
            return error(
                "deleteTunnels",
                format!("{} is in gateways too. Remove it from one of them", both.as_str()),
            );
        }
        // Of two spellings of one name, the later would silently replace the other's policies.
        let access = config.access.as_ref();
        for (path, count) in [
            ("gateways", config.gateways.len()),
            ("access/policies", access.map_or(0, |it| it.policies.len())),
            ("access/hostnames", access.map_or(0, |it| it.hostnames.len())),
        ] {
            if json
                .pointer(&format!("/{path}"))
                .and_then(Value::as_object)
                .is_some_and(|written| written.len() != count)
            {
                return error(
                    path,
                    format!(
                        "{} has one name twice, in two spellings. Keep one",
                        path.replace('/', ".")
                    ),
                );
            }
        }
        let mut adopted = BTreeSet::new();
        if let Some(Id(twice)) = config
            .gateways
            .values()
            .filter_map(|it| it.adopt.as_ref())
            .find(|it| !adopted.insert(*it))
        {
            return error(
                "gateways",
                format!("two Gateways adopt the tunnel {twice}. Give each its own"),
            );
        }
        Ok(config)
    }

    /// The Gateways that have tunnels.
    pub fn gateways(&self) -> impl Iterator<Item = &ObjectName> {
        self.gateways.keys().map(|GatewayName(id)| id)
    }

    /// What the name of everything that this edge makes starts with.
    pub(crate) fn prefix(&self) -> String {
        format!("gateway-cert_{}_", self.owner.0)
    }
}
