//! TLS handshakes with a server on loopback: one, or one after another in the background.

use std::{
    net::TcpStream,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::Duration,
};

use rustls::{ClientConfig, ClientConnection, RootCertStore, pki_types::CertificateDer};

use super::pki::Authority;

const INTERVAL: Duration = Duration::from_millis(20);
/// Ten minutes' worth, which no case comes near.
const MAX_HANDSHAKES: usize = 30_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Handshake {
    /// The server proved that it has the key of this certificate.
    Done(CertificateDer<'static>),
    /// It showed a certificate of its own making.
    Untrusted,
    Broken(String),
}

pub(super) struct Client {
    config: Arc<ClientConfig>,
    port: u16,
    hostname: &'static str,
}

/// It stops when it is dropped.
pub struct Probe {
    running: mpsc::Sender<()>,
    thread: JoinHandle<Vec<Handshake>>,
}

impl Client {
    pub fn new(authority: &Authority, port: u16, hostname: &'static str) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add(authority.0.der().clone()).unwrap();
        #[expect(deprecated, reason = "the provider that kube-rs brings will do")]
        let mut config =
            ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        // A resumed session would show the certificate of an earlier handshake.
        config.resumption = rustls::client::Resumption::disabled();
        Self { config: config.into(), port, hostname }
    }

    pub fn handshake(&self) -> Handshake {
        let name = self.hostname.try_into().unwrap();
        let mut client = ClientConnection::new(self.config.clone(), name).unwrap();
        let result = TcpStream::connect(("127.0.0.1", self.port)).and_then(|mut socket| {
            socket.set_read_timeout(Some(Duration::from_secs(10)))?;
            client.complete_io(&mut socket)
        });
        match result.map_err(|error| error.to_string()) {
            Ok(_) => Handshake::Done(client.peer_certificates().unwrap()[0].clone().into_owned()),
            Err(error) if error.starts_with("invalid peer certificate") => Handshake::Untrusted,
            Err(error) => Handshake::Broken(error),
        }
    }
}

impl Probe {
    pub(super) fn start(client: Client) -> Self {
        let (running, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut all = vec![client.handshake()];
            while stopped.recv_timeout(INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                assert!(all.len() < MAX_HANDSHAKES);
                all.push(client.handshake());
            }
            all.push(client.handshake());
            all
        });
        Self { running, thread }
    }

    /// Stops, and gives the outcome of each handshake.
    pub fn finish(self) -> Vec<Handshake> {
        drop(self.running);
        self.thread.join().unwrap()
    }
}
