//! One file over HTTP on loopback.

use axum::Router;
use tokio::{net::TcpListener, runtime::Runtime};

/// It stops when it is dropped.
pub struct FileServer {
    pub url: String,
    pub port: u16,
    _runtime: Runtime,
}

impl FileServer {
    pub fn start(content: Vec<u8>) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = listener.local_addr().unwrap().port();
        let router = Router::new().fallback(async move || content);
        runtime.spawn(axum::serve(listener, router).into_future());
        Self { url: format!("http://127.0.0.1:{port}/file"), port, _runtime: runtime }
    }
}
