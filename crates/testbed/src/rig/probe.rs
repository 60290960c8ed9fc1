//! HTTPS requests to a server on loopback: one, or one after another in the background.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use rustls::{ClientConfig, ClientConnection, RootCertStore, Stream, pki_types::CertificateDer};

use super::pki::Authority;

const INTERVAL: Duration = Duration::from_millis(20);
/// Ten minutes' worth, which no case comes near.
const MAX_REQUESTS: usize = 30_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Handshake {
    /// The server proved that it has the key of this certificate.
    Done(CertificateDer<'static>),
    /// It showed a certificate of its own making.
    Untrusted,
    Broken(String),
}

/// What a client gets.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub handshake: Handshake,
    /// The body of a 200, with which a [`Backend`](super::Backend) says who it is, or else the status.
    /// Empty if the handshake failed.
    pub answer: String,
}

impl Handshake {
    /// This handshake, and then `answer`.
    pub fn then(&self, answer: &str) -> Reply {
        Reply { handshake: self.clone(), answer: answer.into() }
    }
}

pub(super) struct Client {
    config: Arc<ClientConfig>,
    port: u16,
    hostname: &'static str,
}

/// It stops when it is dropped.
pub struct Probe {
    running: mpsc::Sender<()>,
    thread: JoinHandle<Vec<(Instant, Reply)>>,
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

    pub fn request(&self) -> Reply {
        self.try_request().unwrap_or_else(|error| match error.to_string() {
            error if error.starts_with("invalid peer certificate") => Handshake::Untrusted.then(""),
            error => Handshake::Broken(error).then(""),
        })
    }

    fn try_request(&self) -> io::Result<Reply> {
        let Self { config, port, hostname } = self;
        let mut client =
            ClientConnection::new(config.clone(), (*hostname).try_into().unwrap()).unwrap();
        let mut socket = TcpStream::connect(("127.0.0.1", *port))?;
        socket.set_read_timeout(Some(Duration::from_secs(10)))?;
        socket.set_nodelay(true)?;
        let mut stream = BufReader::new(Stream::new(&mut client, &mut socket));
        let request = format!("GET / HTTP/1.1\r\nHost: {hostname}\r\n\r\n");
        stream.get_mut().write_all(request.as_bytes())?;
        let lines = stream.by_ref().lines().take_while(|line| !matches!(line.as_deref(), Ok("")));
        let head: Vec<_> = lines.collect::<Result<_, _>>()?;
        let status =
            head.first().and_then(|it| it.split(' ').nth(1)).ok_or(io::ErrorKind::UnexpectedEof)?;
        let length = head
            .iter()
            .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        stream.take(length.unwrap_or(0)).read_to_string(&mut body)?;
        let handshake =
            Handshake::Done(client.peer_certificates().unwrap()[0].clone().into_owned());
        Ok(handshake.then(if status == "200" { &body } else { status }))
    }
}

impl Probe {
    pub(super) fn start(client: Client) -> Self {
        let (running, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let request = || (Instant::now(), client.request());
            let mut all = vec![request()];
            while stopped.recv_timeout(INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                assert!(all.len() < MAX_REQUESTS);
                all.push(request());
            }
            all.push(request());
            all
        });
        Self { running, thread }
    }

    /// Stops, and gives each run of like replies once.
    pub fn finish(self) -> Vec<Reply> {
        self.finish_timed().into_iter().map(|(_, reply)| reply).collect()
    }

    /// The same, each with the time of its first request.
    pub fn finish_timed(self) -> Vec<(Instant, Reply)> {
        drop(self.running);
        let mut all = self.thread.join().unwrap();
        println!("{} requests", all.len());
        all.dedup_by(|(_, later), (_, earlier)| later == earlier);
        all
    }
}
