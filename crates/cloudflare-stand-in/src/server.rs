//! Serves an [`Account`] on loopback.

use std::{collections::VecDeque, mem, net::TcpListener, sync::Arc, thread};

use axum::{
    Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use serde_json::json;
use tokio::runtime::{Builder, Runtime};

use crate::{
    account::{Account, Answer, Call, refusal},
    schema,
};

pub const TOKEN: &str = "the-api-token-of-the-tests";

/// What happens to one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It is refused with this status, and a message that quotes its token.
    Status(u16),
    /// It is refused, with this many seconds in `Retry-After`.
    RateLimited(u64),
    /// It has its effect, and the answer is an error.
    AnswerLost,
    /// A list lacks its first object.
    ShortList,
    /// Neither it nor any later request has an effect, as if their sender had been killed.
    Killed,
}

pub struct StandIn {
    pub url: String,
    shared: Arc<Mutex<Shared>>,
    _runtime: Runtime,
}

#[derive(Default)]
struct Shared {
    account: Account,
    faults: VecDeque<Option<Fault>>,
    /// The token has no permission for a request whose method and path have this.
    denied: Option<&'static str>,
    requests: Vec<String>,
    history: Vec<Account>,
    violations: Vec<String>,
}

impl StandIn {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (url, shared) = (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
        let router = Router::new().fallback(handle).with_state(Arc::clone(&shared));
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        runtime.spawn(async {
            axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await
        });
        Self { url, shared, _runtime: runtime }
    }

    pub fn account(&self) -> MappedMutexGuard<'_, Account> {
        MutexGuard::map(self.shared.lock(), |shared| &mut shared.account)
    }

    /// What happens to each of the next requests.
    pub fn fail(&self, faults: impl IntoIterator<Item = Option<Fault>>) {
        self.shared.lock().faults = faults.into_iter().collect();
    }

    /// Takes the next of those, for a request to another server.
    pub fn next_fault(&self) -> Option<Fault> {
        self.shared.lock().next_fault()
    }

    pub fn deny(&self, requests: Option<&'static str>) {
        self.shared.lock().denied = requests;
    }

    /// The method and the path of each since the last call, without the account or the zone.
    pub fn take_requests(&self) -> Vec<String> {
        mem::take(&mut self.shared.lock().requests)
    }

    /// Those of them that are no GET, without IDs.
    pub fn take_writes(&self) -> Vec<String> {
        let without_ids = |request: String| {
            request
                .split('/')
                .filter(|step| !step.starts_with("0000"))
                .collect::<Vec<_>>()
                .join("/")
        };
        self.take_requests()
            .into_iter()
            .filter(|request| !request.starts_with("GET"))
            .map(without_ids)
            .collect()
    }

    /// The account after each change since the last call.
    pub fn take_history(&self) -> Vec<Account> {
        mem::take(&mut self.shared.lock().history)
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        let violations = &self.shared.lock().violations;
        assert!(
            violations.is_empty() || thread::panicking(),
            "against Cloudflare's schema: {}",
            violations[0]
        );
    }
}

impl Shared {
    fn next_fault(&mut self) -> Option<Fault> {
        match self.faults.front() {
            Some(Some(Fault::Killed)) => Some(Fault::Killed),
            _ => self.faults.pop_front()?,
        }
    }

    fn carry_out(&mut self, call: &Call) -> Answer {
        let answer = self.account.call(call);
        self.violations.extend(schema::violations(call, &answer));
        if call.method != "GET" {
            self.history.push(self.account.clone());
        }
        answer
    }
}

async fn handle(
    State(shared): State<Arc<Mutex<Shared>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let path: Vec<_> = uri.path().split('/').filter(|step| !step.is_empty()).collect();
    let query =
        form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
    let call = Call {
        method: method.as_str(),
        path: &path,
        query,
        body: &serde_json::from_slice(&body).unwrap_or_default(),
    };
    let request = format!("{method} {}", path.get(2..).unwrap_or(&path).join("/"));
    let authorization = headers.get(header::AUTHORIZATION).map_or("", |it| it.to_str().unwrap());

    let mut shared = shared.lock();
    let fault = shared.next_fault();
    let (status, envelope) = match fault {
        _ if authorization != format!("Bearer {TOKEN}") => refusal(401, "Authentication error"),
        _ if shared.denied.is_some_and(|denied| request.contains(denied)) => {
            refusal(403, "Authentication error")
        }
        Some(Fault::Status(status)) => refusal(status, &format!("cannot serve\n{authorization}")),
        Some(Fault::RateLimited(_)) => refusal(429, "slow down"),
        Some(Fault::Killed) => refusal(503, "never sent"),
        Some(Fault::AnswerLost) => {
            shared.carry_out(&call);
            (502, json!("Bad gateway"))
        }
        Some(Fault::ShortList) | None => {
            let (status, mut envelope) = shared.carry_out(&call);
            if let Some(all) =
                envelope["result"].as_array_mut().filter(|all| fault.is_some() && !all.is_empty())
            {
                all.remove(0);
            }
            (status, envelope)
        }
    };
    shared.requests.push(request);
    let json = [(header::CONTENT_TYPE, "application/json")];
    let mut response =
        (StatusCode::from_u16(status).unwrap(), json, envelope.to_string()).into_response();
    if let Some(Fault::RateLimited(seconds)) = fault {
        response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
    }
    response
}
