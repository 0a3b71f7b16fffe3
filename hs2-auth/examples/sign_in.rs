//! Checks that a server accepts a user: `cargo run -p hs2-auth --example sign_in HOST PORT USER`.
//! With `HIVE_PASSWORD` set, it signs in over TLS.

use hs2_auth::{Auth, Endpoint, Interrupt, Profile, Secret, Timeouts, Tls, connect};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, host, port, user] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: sign_in HOST PORT USER".into());
    };
    let password = std::env::var("HIVE_PASSWORD").ok().map(Secret::new);
    let tls = password.is_some().then(Tls::default);
    let mut profile = Profile::new(Auth::Plain { user: user.clone(), password });
    profile.tls = tls;
    let endpoint = Endpoint::new(host, port.parse()?);
    let transport = connect(&endpoint, &profile, Timeouts::default(), &Interrupt::new())?;
    println!("signed in to {}", transport.origin().address());
    Ok(())
}
