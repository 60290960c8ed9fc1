//! HTTPS requests to a server on loopback: one, or one after another in the background.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned, pki_types::CertificateDer,
};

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

/// It asks for `/login`.
pub struct Client {
    config: Arc<ClientConfig>,
    port: u16,
    hostname: String,
}

type Connection = BufReader<StreamOwned<ClientConnection, TcpStream>>;

/// It stops when it is dropped.
pub struct Probe {
    running: mpsc::Sender<()>,
    thread: JoinHandle<Vec<(Instant, Reply)>>,
}

impl Client {
    pub fn new(authority: &Authority, port: u16, hostname: &str) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add(authority.0.der().clone()).unwrap();
        #[expect(deprecated, reason = "the provider that kube-rs brings will do")]
        let mut config =
            ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        // A resumed session would show the certificate of an earlier handshake.
        config.resumption = rustls::client::Resumption::disabled();
        Self { config: config.into(), port, hostname: hostname.into() }
    }

    pub fn request(&self) -> Reply {
        reply(self.connect().and_then(|mut connection| self.get(&mut connection)))
    }

    /// Whether the server takes HTTP/2 from a client that offers it.
    pub fn gets_http2(mut self) -> bool {
        Arc::make_mut(&mut self.config).alpn_protocols = vec!["h2".into(), "http/1.1".into()];
        let StreamOwned { mut conn, mut sock } = self.connect().unwrap().into_inner();
        conn.complete_io(&mut sock).unwrap();
        conn.alpn_protocol() == Some(b"h2")
    }

    fn connect(&self) -> io::Result<Connection> {
        let tls =
            ClientConnection::new(self.config.clone(), self.hostname.clone().try_into().unwrap());
        let socket = TcpStream::connect(("127.0.0.1", self.port))?;
        socket.set_read_timeout(Some(Duration::from_secs(10)))?;
        socket.set_nodelay(true)?;
        Ok(BufReader::new(StreamOwned::new(tls.unwrap(), socket)))
    }

    fn get(&self, stream: &mut Connection) -> io::Result<Reply> {
        let request = format!("GET /login HTTP/1.1\r\nHost: {}\r\n\r\n", self.hostname);
        stream.get_mut().write_all(request.as_bytes())?;
        let lines = stream.by_ref().lines().take_while(|line| !matches!(line.as_deref(), Ok("")));
        let head: Vec<_> = lines.collect::<Result<_, _>>()?;
        let status =
            head.first().and_then(|it| it.split(' ').nth(1)).ok_or(io::ErrorKind::UnexpectedEof)?;
        let length = head
            .iter()
            .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        stream.by_ref().take(length.unwrap_or(0)).read_to_string(&mut body)?;
        let certificate = stream.get_ref().conn.peer_certificates().unwrap()[0].clone();
        Ok(Handshake::Done(certificate.into_owned()).then(if status == "200" {
            &body
        } else {
            status
        }))
    }
}

fn reply(result: io::Result<Reply>) -> Reply {
    result.unwrap_or_else(|error| match error.to_string() {
        error if error.starts_with("invalid peer certificate") => Handshake::Untrusted.then(""),
        error => Handshake::Broken(error).then(""),
    })
}

impl Probe {
    /// With a new connection for each request.
    pub fn start(client: Client) -> Self {
        Self::repeat(move || client.request())
    }

    /// With one connection for all. Once the server has closed that, every reply is `Broken`.
    pub fn on_one_connection(client: Client) -> Self {
        let mut connection = client.connect().unwrap();
        Self::repeat(move || reply(client.get(&mut connection)))
    }

    fn repeat(mut send: impl FnMut() -> Reply + Send + 'static) -> Self {
        let (running, stopped) = mpsc::channel();
        let thread = thread::spawn(move || {
            let mut request = || (Instant::now(), send());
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
