//! Checks that a server accepts a user: `cargo run -p hs2-auth --example sign_in HOST PORT USER`.

use hs2_auth::{Auth, Endpoint, Interrupt, Secret, Timeouts, connect};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, host, port, user] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: sign_in HOST PORT USER".into());
    };
    let password = std::env::var("HIVE_PASSWORD").ok().map(Secret::new);
    let auth = Auth::Plain { user: user.clone(), password };
    let endpoint = Endpoint::new(host, port.parse()?);
    let transport = connect(&endpoint, &auth, Timeouts::default(), &Interrupt::new())?;
    println!("signed in to {}", transport.peer());
    Ok(())
}
