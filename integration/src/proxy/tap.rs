//! A proxy that understands nothing, as someone on the path would not: it sees bytes, and can change one.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use super::lock;

/// A listener on loopback. It lasts as long as the process.
pub struct Tap {
    /// The port to connect to.
    pub port: u16,
    seen: Arc<Mutex<Vec<u8>>>,
}

impl Tap {
    /// With `flip`, the byte at that offset in what the server sends on a connection is changed.
    pub fn new(server: u16, flip: Option<usize>) -> io::Result<Tap> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (port, seen) = (listener.local_addr()?.port(), Arc::<Mutex<Vec<u8>>>::default());
        let tap = Tap { port, seen: seen.clone() };
        thread::spawn(move || -> io::Result<()> {
            for client in listener.incoming() {
                let (client, server) =
                    (client?, TcpStream::connect((Ipv4Addr::LOCALHOST, server))?);
                for (from, to, flip) in
                    [(client.try_clone()?, server.try_clone()?, None), (server, client, flip)]
                {
                    let seen = seen.clone();
                    thread::spawn(move || {
                        copy(&from, &to, flip, &seen).and(to.shutdown(Shutdown::Both))
                    });
                }
            }
            Ok(())
        });
        Ok(tap)
    }

    /// Whether `text` has crossed, in either direction.
    pub fn saw(&self, text: &str) -> bool {
        String::from_utf8_lossy(&lock(&self.seen)).contains(text)
    }

    /// How many bytes have crossed.
    pub fn bytes(&self) -> usize {
        lock(&self.seen).len()
    }
}

fn copy(
    mut from: &TcpStream,
    mut to: &TcpStream,
    flip: Option<usize>,
    seen: &Mutex<Vec<u8>>,
) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (mut buffer, mut offset) = (vec![0; 1 << 16], 0);
    while let amount @ 1.. = from.read(&mut buffer)? {
        if let Some(byte) = flip.and_then(|at| buffer[..amount].get_mut(at.checked_sub(offset)?)) {
            *byte ^= 1;
        }
        offset += amount;
        lock(seen).extend(&buffer[..amount]);
        to.write_all(&buffer[..amount])?;
    }
    Ok(())
}
