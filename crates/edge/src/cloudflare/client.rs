//! Sends the requests of one pass.
//!
//! None is sent twice. A creation whose answer was lost may have been made, and only the next pass's list
//! can tell.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tracing::info;
use ureq::{
    Agent, Proxy,
    http::{Method, Request, Response, StatusCode, header},
};

use crate::config::{Config, is_loopback};

const TIMEOUT: Duration = Duration::from_secs(30);
const PAGE_SIZE: usize = 100;
/// Cloudflare blocks a token for this long once it is over its limit.
const DEFAULT_PAUSE: Duration = Duration::from_mins(5);
const MAX_PAUSE: Duration = Duration::from_hours(1);
/// After this many requests have failed for no fault of their own, the pass sends no more of their kind.
const MAX_OUTAGES: usize = 4;

/// One line that says why a call failed. It never has the token.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Failure(pub String);

/// What the token needs for a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Permission {
    Tunnels,
    Access,
}

pub(crate) struct Client {
    agent: Agent,
    account_url: String,
    token: String,
    /// How long a 429 has said to wait.
    pause: Cell<Option<Duration>>,
    outages: RefCell<BTreeMap<Permission, Vec<Failure>>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Envelope {
    success: bool,
    errors: Option<Vec<ApiError>>,
    result: Value,
    result_info: Option<PageInfo>,
}

#[derive(Deserialize)]
struct ApiError {
    message: String,
}

#[derive(Deserialize)]
struct PageInfo {
    total_count: Option<usize>,
}

impl Client {
    pub fn new(config: &Config, token: &str) -> Self {
        // ureq takes the process's provider. This fails only if kube has installed the same already.
        #[expect(
            deprecated,
            reason = "kube uses ring, and a second provider would leave it with no default"
        )]
        rustls::crypto::ring::default_provider().install_default().ok();
        let url = &config.api_url.0;
        let agent = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("gateway-cert/", env!("CARGO_PKG_VERSION")))
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback(url)));
        Self {
            agent: agent.build().into(),
            account_url: format!("{url}/accounts/{}", config.account_id.0),
            token: token.into(),
            pause: Cell::default(),
            outages: RefCell::default(),
        }
    }

    pub fn pause(&self) -> Option<Duration> {
        self.pause.get()
    }

    pub(super) fn get<T: DeserializeOwned>(
        &self,
        permission: Permission,
        path: &str,
    ) -> Result<T, Failure> {
        decode(self.send(permission, &Method::GET, path, None)?.result, path)
    }

    /// `name` is that of the object, for the log.
    pub(super) fn write<T: DeserializeOwned>(
        &self,
        permission: Permission,
        (method, path): (Method, &str),
        body: Option<&Value>,
        name: &str,
    ) -> Result<T, Failure> {
        let answer = self.send(permission, &method, path, body)?;
        info!(%method, path, name, "changed the account");
        decode(answer.result, path)
    }

    /// All pages, or an error: an object that is missing from a list would be made a second time. `query`
    /// ends in `?` or `&`.
    pub(super) fn list<T: DeserializeOwned>(
        &self,
        permission: Permission,
        query: &str,
    ) -> Result<Vec<T>, Failure> {
        let (mut all, mut ids, mut first_total) = (Vec::new(), BTreeSet::new(), None);
        for page in 1.. {
            let path = format!("{query}page={page}&per_page={PAGE_SIZE}");
            let Envelope { result, result_info, .. } =
                self.send(permission, &Method::GET, &path, None)?;
            let (items, total) =
                (decode::<Vec<Value>>(result, query)?, result_info.and_then(|it| it.total_count));
            let (is_empty, is_new) =
                (items.is_empty(), items.iter().all(|it| ids.insert(it["id"].to_string())));
            all.extend(items);
            let is_whole = total.map_or(is_empty, |total| all.len() == total);
            if !is_new || *first_total.get_or_insert(total) != total || (is_empty && !is_whole) {
                return Err(Failure(format!(
                    "Cloudflare's list of {} is incomplete, or changed while it was read",
                    resource(query)
                )));
            }
            if is_whole {
                break;
            }
        }
        decode(all.into(), query)
    }

    fn send(
        &self,
        permission: Permission,
        method: &Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Envelope, Failure> {
        if let Some(pause) = self.pause.get() {
            return Err(rate_limited(pause));
        }
        if let Some(last) =
            self.outages.borrow().get(&permission).and_then(|all| all.get(MAX_OUTAGES - 1))
        {
            return Err(last.clone());
        }
        let failed = |cause: &str| {
            let cause = cause.replace(&self.token, "TOKEN").replace(char::is_control, " ");
            Failure(format!("{method} {} failed: {cause}", resource(path)))
        };
        let outage = |failure: Failure| {
            self.outages.borrow_mut().entry(permission).or_default().push(failure.clone());
            failure
        };
        let answer =
            self.request(method, path, body).map_err(|error| outage(failed(&error.to_string())))?;
        let (status, envelope) = (
            answer.status(),
            serde_json::from_slice::<Envelope>(answer.body()).unwrap_or_default(),
        );
        let causes = envelope.errors.iter().flatten().map(|error| error.message.clone());
        let cause = [format!("Cloudflare answered {status}")]
            .into_iter()
            .chain(causes)
            .collect::<Vec<_>>()
            .join(": ");
        match status {
            _ if status.is_success() && envelope.success => Ok(envelope),
            StatusCode::TOO_MANY_REQUESTS => {
                let seconds = answer
                    .headers()
                    .get(header::RETRY_AFTER)
                    .and_then(|it| it.to_str().ok()?.parse().ok());
                let pause = seconds.map_or(DEFAULT_PAUSE, Duration::from_secs).min(MAX_PAUSE);
                self.pause.set(Some(pause));
                Err(rate_limited(pause))
            }
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Err(outage(permission.lacking())),
            _ if status.is_client_error() => Err(failed(&cause)),
            _ => Err(outage(failed(&cause))),
        }
    }

    fn request(
        &self,
        method: &Method,
        path: &str,
        body: Option<&Value>,
    ) -> Result<Response<Vec<u8>>, ureq::Error> {
        let request =
            (Request::builder().method(method).uri(format!("{}/{path}", self.account_url)))
                .header(header::AUTHORIZATION, format!("Bearer {}", self.token));
        let answer = match body {
            Some(body) => self.agent.run(
                request.header(header::CONTENT_TYPE, "application/json").body(body.to_string())?,
            ),
            None => self.agent.run(request.body(())?),
        };
        let (head, mut body) = answer?.into_parts();
        Ok(Response::from_parts(head, body.read_to_vec()?))
    }
}

impl Permission {
    fn lacking(self) -> Failure {
        let name = match self {
            Self::Tunnels => "Cloudflare Tunnel",
            Self::Access => "Access: Apps and Policies",
        };
        Failure(format!(
            "Cloudflare refuses the API token. Check that it is valid, and give it the permission \"{name}: Edit\" for this account"
        ))
    }
}

fn rate_limited(pause: Duration) -> Failure {
    Failure(format!(
        "Cloudflare limits the rate of requests, so none is sent for {} s",
        pause.as_secs()
    ))
}

fn resource(path: &str) -> &str {
    path.split_once('?').map_or(path, |(resource, _)| resource)
}

/// serde's error is left out, since it may quote a tunnel's token.
fn decode<T: DeserializeOwned>(result: Value, path: &str) -> Result<T, Failure> {
    serde_json::from_value(result).map_err(|_| {
        Failure(format!("Cloudflare's answer for {} cannot be read. Check apiUrl", resource(path)))
    })
}
