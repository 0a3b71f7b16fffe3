//! The scripted server: a proxy in front of real Hive that records each call, and breaks or answers
//! those that a script picks. It speaks SASL PLAIN's framing.

mod exchange;
mod leaks;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

pub use exchange::Exchange;

/// What to do with one request.
pub enum Action {
    /// Pass it on, and its reply back.
    Forward,
    /// Close the connection; the server never sees it.
    Cut,
    /// Pass it on, then close the connection in place of the reply.
    DropReply,
    /// Pass it on, then close the connection half-way through the reply.
    HalfReply,
    /// Pass it on, and hold the reply for as long as the client stays.
    Stall,
    /// Answer with this message; the server never sees the request.
    Reply(Vec<u8>),
    /// Pass it on, and change its reply.
    Edit(fn(&mut Vec<u8>)),
}

type Script = dyn Fn(&Exchange, &[Exchange]) -> Action + Send + Sync;

/// A listener on loopback. It lasts as long as the process.
pub struct Proxy {
    /// The port to connect to.
    pub port: u16,
    shared: Arc<Shared>,
}

struct Shared {
    server: u16,
    script: Box<Script>,
    idle_limit: Mutex<Option<Duration>>,
    log: Mutex<Vec<Exchange>>,
}

impl Proxy {
    /// One that only records.
    pub fn recording(server: u16) -> io::Result<Proxy> {
        Proxy::scripted(server, |_, _| Action::Forward)
    }

    /// One that asks `script` about each request, showing it the earlier ones too.
    pub fn scripted(
        server: u16,
        script: impl Fn(&Exchange, &[Exchange]) -> Action + Send + Sync + 'static,
    ) -> io::Result<Proxy> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let script = Box::new(script);
        let shared = Arc::new(Shared {
            server,
            script,
            idle_limit: Mutex::default(),
            log: Mutex::default(),
        });
        let proxy = Proxy { port: listener.local_addr()?.port(), shared: shared.clone() };
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let shared = shared.clone();
                thread::spawn(move || shared.serve(client));
            }
        });
        Ok(proxy)
    }

    /// Closes later connections once nothing has crossed them for this long, as a gateway does.
    pub fn limit_idle_time(&self, limit: Duration) {
        *lock(&self.shared.idle_limit) = Some(limit);
    }

    /// Every call so far, in the order that they arrived.
    pub fn exchanges(&self) -> Vec<Exchange> {
        lock(&self.shared.log).clone()
    }

    /// The statements that reached the server, less `DESCRIBE`, `SET` and `USE`.
    pub fn data_statements(&self) -> Vec<String> {
        let log = lock(&self.shared.log);
        log.iter().filter(|call| call.forwarded).filter_map(Exchange::data_statement).collect()
    }

    /// The sessions and operations opened through this proxy that the server still holds.
    pub fn leaks(&self) -> anyhow::Result<Vec<&'static str>> {
        leaks::find(self.shared.server, &self.exchanges())
    }
}

impl Shared {
    fn serve(&self, mut client: TcpStream) -> io::Result<()> {
        let mut server = TcpStream::connect((Ipv4Addr::LOCALHOST, self.server))?;
        for stream in [&client, &server] {
            stream.set_nodelay(true)?;
            stream.set_read_timeout(*lock(&self.idle_limit))?;
        }
        pass_sasl_message(&mut client, &mut server)?;
        pass_sasl_message(&mut client, &mut server)?;
        pass_sasl_message(&mut server, &mut client)?;
        loop {
            let mut call = Exchange::new(read_frame(&mut client)?)?;
            let (action, index) = {
                let mut log = lock(&self.log);
                let action = (self.script)(&call, &log);
                call.forwarded = !matches!(action, Action::Cut | Action::Reply(_));
                log.push(call.clone());
                (action, log.len() - 1)
            };
            let mut reply = match &action {
                Action::Cut => return Ok(()),
                Action::Reply(reply) => reply.clone(),
                _ => {
                    server.write_all(&frame(&call.request))?;
                    read_frame(&mut server)?
                }
            };
            lock(&self.log)[index].reply = Some(reply.as_slice().into());
            match action {
                Action::DropReply => return Ok(()),
                Action::HalfReply => {
                    return client.write_all(&frame(&reply)[..4 + reply.len() / 2]);
                }
                Action::Stall => return client.read(&mut [0]).map(drop),
                Action::Edit(edit) => edit(&mut reply),
                _ => {}
            }
            client.write_all(&frame(&reply))?;
        }
    }
}

fn pass_sasl_message(from: &mut TcpStream, to: &mut TcpStream) -> io::Result<()> {
    let mut status = [0];
    from.read_exact(&mut status)?;
    to.write_all(&[&status[..], &frame(&read_frame(from)?)].concat())
}

fn read_frame(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut payload = vec![0; u32::from_be_bytes(length) as usize];
    stream.read_exact(&mut payload)?;
    Ok(payload)
}

fn frame(payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_be_bytes(), payload].concat()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
