//! A proxy that imitates a slow link, or gives a server another address.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

const STEPS_A_SECOND: usize = 20;

/// Forwards the connections of `listener` to the loopback port `server`, each at `bytes_per_second`
/// if that is given. The proxy lasts as long as the process.
pub fn link(listener: TcpListener, server: u16, bytes_per_second: Option<usize>) {
    thread::spawn(move || -> io::Result<()> {
        for client in listener.incoming() {
            let (client, server) = (client?, TcpStream::connect((Ipv4Addr::LOCALHOST, server))?);
            let ways = [(client.try_clone()?, server.try_clone()?), (server, client)];
            for (from, to) in ways {
                thread::spawn(move || carry(from, to, bytes_per_second));
            }
        }
        Ok(())
    });
}

fn carry(mut from: TcpStream, mut to: TcpStream, rate: Option<usize>) -> io::Result<()> {
    to.set_nodelay(true)?;
    let mut buffer = vec![0; rate.map_or(1 << 16, |rate| rate / STEPS_A_SECOND)];
    while let Ok(amount @ 1..) = from.read(&mut buffer) {
        to.write_all(&buffer[..amount])?;
        thread::sleep(
            rate.map_or(Duration::ZERO, |it| Duration::from_secs_f64(amount as f64 / it as f64)),
        );
    }
    to.shutdown(Shutdown::Write)
}
