//! A stand-in for the services that hand out AWS credentials: STS, SSO, and the endpoints of a
//! container and of an instance. Roles are assumed at MinIO, and the others give its own keys.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use integration::lab::Minio;

use crate::STORES;

pub(crate) struct Issuer {
    pub(crate) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Issuer {
    pub(crate) fn start() -> io::Result<Issuer> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (url, requests) = (format!("http://{}", listener.local_addr()?), Arc::default());
        let issuer = Issuer { url, requests: Arc::clone(&requests) };
        thread::spawn(move || -> io::Result<()> {
            for client in listener.incoming() {
                let (mut client, mut request) = (BufReader::new(client?), String::new());
                while client.read_line(&mut request)? > 2 {}
                let length = |line: &str| line.strip_prefix("content-length: ")?.parse().ok();
                let length = request.lines().find_map(length).unwrap_or(0);
                client.by_ref().take(length).read_to_string(&mut request)?;
                let (status, body) = answer(&request);
                requests.lock().unwrap().push(request);
                let headers = "x-aws-ec2-metadata-token-ttl-seconds: 21600\r\nConnection: close";
                let head =
                    format!("HTTP/1.1 {status} \r\nContent-Length: {}\r\n{headers}", body.len());
                write!(client.get_mut(), "{head}\r\n\r\n{body}")?;
            }
            Ok(())
        });
        Ok(issuer)
    }

    /// Returns the requests since the last call, each with its headers and body.
    pub(crate) fn take(&self) -> String {
        std::mem::take(&mut *self.requests.lock().unwrap()).concat()
    }
}

/// The keys as a container's endpoint, an instance's and a credential process all give them.
pub(crate) fn keys_as_json() -> String {
    format!(
        r#"{{"Version":1,"Code":"Success","AccessKeyId":"{}","SecretAccessKey":"{}","Token":"","Expiration":"2999-01-01T00:00:00Z"}}"#,
        Minio::KEY_ID,
        Minio::SECRET
    )
}

fn answer(request: &str) -> (u16, String) {
    let (id, secret) = (Minio::KEY_ID, Minio::SECRET);
    let body = match request.split(' ').nth(1).unwrap_or_default() {
        "/latest/api/token" => "metadata-token".into(),
        "/latest/meta-data/iam/security-credentials/" => "node".into(),
        "/latest/meta-data/iam/security-credentials/node" | "/container" => keys_as_json(),
        path if path.starts_with("/federation/credentials") => format!(
            r#"{{"roleCredentials":{{"accessKeyId":"{id}","secretAccessKey":"{secret}","expiration":32000000000000}}}}"#
        ),
        _ if request.contains("Action=AssumeRoleWithWebIdentity") => format!(
            "<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>\
             <AccessKeyId>{id}</AccessKeyId><SecretAccessKey>{secret}</SecretAccessKey>\
             <SessionToken></SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials>\
             </AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>"
        ),
        "/" => return assume_role(request).unwrap(),
        // STS quotes the signed request like this, with its session token.
        _ => {
            let error =
                "<Code>SignatureDoesNotMatch</Code><Message>x-amz-security-token:hunter2</Message>";
            return (403, format!("<ErrorResponse><Error>{error}</Error></ErrorResponse>"));
        }
    };
    (200, body)
}

/// MinIO leaves the session's ARN empty, which AWS's library does not accept.
fn assume_role(request: &str) -> io::Result<(u16, String)> {
    let mut minio = TcpStream::connect((Ipv4Addr::LOCALHOST, STORES.minio.port))?;
    minio.write_all(request.replacen("HTTP/1.1", "HTTP/1.0", 1).as_bytes())?;
    let reply = io::read_to_string(minio)?;
    let arn = "<Arn>arn:aws:sts::123456789012:assumed-role/reader/lab</Arn>";
    let body = reply.split_once("\r\n\r\n").unwrap().1.replace("<Arn></Arn>", arn);
    Ok((reply[9..12].parse().unwrap(), body))
}
