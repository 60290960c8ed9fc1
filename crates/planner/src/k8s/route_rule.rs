//! One entry of a route's `spec.rules`.

use serde::{Deserialize, de::IgnoredAny};

use super::{binding::HTTPS_PORT, hostname::Hostname, reference::Reference};

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Rule {
    pub backend_refs: Option<Vec<Reference>>,
    filters: Option<Vec<Filter>>,
    matches: Option<Vec<Match>>,
}

#[derive(Clone, Deserialize)]
struct Match {
    headers: Option<IgnoredAny>,
    path: Option<Path>,
}

#[derive(Clone, Deserialize)]
struct Path {
    r#type: Option<String>,
    value: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    r#type: Option<String>,
    request_redirect: Option<Redirect>,
}

#[derive(Clone, Deserialize)]
struct Redirect {
    scheme: Option<String>,
    hostname: Option<String>,
    port: Option<u16>,
    path: Option<IgnoredAny>,
}

impl Rule {
    /// Whether it gets no request but those for single HTTP-01 challenges.
    pub fn matches_only_challenges(&self) -> bool {
        let is_challenge = |path: &Path| {
            path.r#type.as_deref() == Some("Exact")
                && path
                    .value
                    .as_ref()
                    .is_some_and(|it| it.starts_with("/.well-known/acme-challenge/"))
        };
        let matches = self.matches.as_deref().unwrap_or_default();
        !matches.is_empty() && matches.iter().all(|it| it.path.as_ref().is_some_and(is_challenge))
    }

    pub fn redirects(&self) -> bool {
        let mut filters = self.filters.iter().flatten();
        filters.any(|it| {
            it.request_redirect.is_some() || it.r#type.as_deref() == Some("RequestRedirect")
        })
    }

    /// Whether it sends each request to the same hostname and path over HTTPS.
    pub fn redirects_to_https(&self) -> bool {
        let mut redirects = self.filters.iter().flatten().flat_map(|it| &it.request_redirect);
        redirects.any(|it| {
            it.scheme.as_deref() == Some("https") && it.hostname.is_none() && it.path.is_none()
        })
    }

    /// Whether it redirects a request that came over HTTPS, to `port`, to a URL that it matches again.
    pub fn redirects_to_itself(&self, port: u16, is_listed: impl Fn(&Hostname) -> bool) -> bool {
        // Behind a proxy that ends TLS, a header such as X-Forwarded-Proto tells the two apart.
        let matches = self.matches.as_deref().unwrap_or_default();
        if !matches.is_empty() && matches.iter().all(|it| it.headers.is_some()) {
            return false;
        }
        let mut redirects = self.filters.iter().flatten().flat_map(|it| &it.request_redirect);
        redirects.any(|it| {
            it.scheme.as_deref() == Some("https")
                && it.hostname.as_deref().is_none_or(|to| to.parse().is_ok_and(|to| is_listed(&to)))
                // A Service may forward 443 to the listener's port.
                && it.port.is_none_or(|to| to == port || to == HTTPS_PORT)
                && it.path.is_none()
        })
    }
}
