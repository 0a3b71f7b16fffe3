//! Tests of sign-in and framing against peers that misbehave.
#![cfg(test)]

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;
use std::time::{Duration, Instant};

use hs2_auth::{
    Auth, Endpoint, Error, Interrupt, Peer, Profile, Secret, Timeouts, Transport, connect,
};

const SIGNED_IN: &[u8] = b"\x05\0\0\0\0";

/// Signs in to a peer that sends `answer` and then only listens.
fn sign_in(answer: &[u8], interrupt: &Interrupt) -> Result<Transport, Error> {
    sign_in_as(
        Auth::Plain { user: "ana".into(), password: Some(Secret::new("hunter2")) },
        answer,
        interrupt,
    )
}

fn sign_in_as(auth: Auth, answer: &[u8], interrupt: &Interrupt) -> Result<Transport, Error> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = Endpoint::new("127.0.0.1", listener.local_addr().unwrap().port());
    let answer = answer.to_vec();
    thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        stream.write_all(&answer).unwrap();
        let _ = stream.read_to_end(&mut Vec::new());
    });
    let mut timeouts = Timeouts::default();
    timeouts.connect = Duration::from_secs(2);
    timeouts.reply = Duration::from_secs(2);
    let mut profile = Profile::new(auth);
    profile.allow_cleartext = true;
    connect(&endpoint, &profile, timeouts, interrupt)
}

#[test]
fn another_protocol_is_named() {
    for (answer, peer) in [
        (&b"HTTP/1.1 400 Bad Request\r\n"[..], Peer::Http),
        (b"\x15\x03\x03\0\x02\x02\x50", Peer::Tls),
        (b"SSH-2.0-OpenSSH\r\n", Peer::Unknown),
        (b"\x03\0\0\0\x20Unsupported mechanism type PLAIN", Peer::Kerberos),
        (b"\x05\x7f\xff\xff\xff", Peer::Unknown),
        (b"\x04\0\xff\xff\xff", Peer::Unknown),
    ] {
        let error = sign_in(answer, &Interrupt::new()).unwrap_err();
        assert!(matches!(error, Error::Mismatch(found) if found == peer), "{error:?}");
    }
}

#[test]
fn a_rejection_does_not_repeat_the_servers_text() {
    let error = sign_in(b"\x03\0\0\0\x0bbad hunter2", &Interrupt::new()).unwrap_err();
    assert_eq!(
        format!("{error} {error:?}"),
        "the server rejected the user or password Rejected(\"user or password\")"
    );
}

#[test]
fn silence_ends_by_timeout_deadline_or_cancel() {
    assert!(matches!(sign_in(b"", &Interrupt::new()), Err(Error::Silent(_))));

    let soon = Interrupt::new().with_deadline(Instant::now() + Duration::from_millis(100));
    assert!(matches!(sign_in(b"", &soon), Err(Error::Deadline)));

    let interrupt = Interrupt::new();
    let mut transport = sign_in(SIGNED_IN, &interrupt).unwrap();
    thread::spawn(move || interrupt.cancel());
    assert!(matches!(transport.read(&mut [0]).map_err(Error::from), Err(Error::Cancelled)));
}

#[test]
fn frames_read_as_one_stream_and_a_missing_one_is_a_stall() {
    let answer = [SIGNED_IN, b"\0\0\0\x02ab\0\0\0\0\0\0\0\x01c"].concat();
    let mut transport = sign_in(&answer, &Interrupt::new()).unwrap();
    let mut bytes = Vec::new();
    let error = transport.read_to_end(&mut bytes).unwrap_err();
    assert_eq!(bytes, b"abc");
    assert!(matches!(error.into(), Error::Stalled(_)));
}

#[cfg(all(feature = "digest-md5", not(windows)))]
#[test]
fn a_server_that_does_not_know_the_token_cannot_just_say_yes() {
    let message = |status: u8, text: &str| {
        [&[status][..], &(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
    };
    let challenge =
        r#"realm="default",nonce="abcdefgh",qop="auth",charset=utf-8,algorithm=md5-sess"#;
    let forged = format!("rspauth={}", "0".repeat(32));
    for answer in [
        message(5, ""),
        message(5, challenge),
        [message(2, challenge), message(5, "")].concat(),
        [message(2, challenge), message(5, &forged)].concat(),
    ] {
        // This token has the identifier `a` and the password `b`.
        let error = sign_in_as(Auth::Token(Secret::new("AWEBYgAA")), &answer, &Interrupt::new())
            .unwrap_err();
        assert!(
            error.to_string().contains("could not prove")
                || error.to_string().contains("SASL's order"),
            "{error}"
        );
    }
}

#[test]
fn endless_empty_frames_are_an_error() {
    let mut transport = sign_in(&[SIGNED_IN, &[0; 400]].concat(), &Interrupt::new()).unwrap();
    assert!(matches!(transport.read(&mut [0]).map_err(Error::from), Err(Error::Malformed(_))));
}
