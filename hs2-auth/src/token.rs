//! Reads Hadoop's serialised tokens. A token has four length-prefixed fields: an identifier, a
//! password, a kind and a service.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;

use crate::Secret;

/// The service name under which Hive's own clients look for the token.
const SERVICE: &[u8] = b"hiveserver2ClientToken";

/// Finds HiveServer2's delegation token in a Hadoop credentials file, such as the one that
/// `HADOOP_TOKEN_FILE_LOCATION` names. Only the Writable format is supported, which is the one that
/// YARN gives to containers.
pub fn token_in_hadoop_file(contents: &[u8]) -> Option<Secret> {
    let mut rest = contents.strip_prefix(b"HDTS\0")?;
    for _ in 0..length(&mut rest)? {
        let (alias, start) = (field(&mut rest)?, rest);
        let [.., service] = fields(&mut rest)?;
        if [alias, service].contains(&SERVICE) {
            return Some(Secret::new(
                BASE64_URL_SAFE_NO_PAD.encode(&start[..start.len() - rest.len()]),
            ));
        }
    }
    None
}

/// Derives the user name and password for DIGEST-MD5 from a delegation token.
#[cfg(all(feature = "digest-md5", not(windows)))]
pub(crate) fn digest_credentials(token: &Secret) -> Result<(String, String), crate::Error> {
    let bytes = BASE64_URL_SAFE_NO_PAD
        .decode(token.expose().trim().trim_end_matches('='))
        .unwrap_or_default();
    let malformed =
        || crate::Error::Invalid("the delegation token is not one as Hive prints it".into());
    let [identifier, password, ..] = fields(&mut &bytes[..]).ok_or_else(malformed)?;
    let encode = |bytes| base64::prelude::BASE64_STANDARD.encode(bytes);
    Ok((encode(identifier), encode(password)))
}

fn fields<'a>(rest: &mut &'a [u8]) -> Option<[&'a [u8]; 4]> {
    Some([field(rest)?, field(rest)?, field(rest)?, field(rest)?])
}

fn field<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = length(rest)?;
    rest.split_off(..length)
}

/// Reads a non-negative Hadoop `VInt`. It is either one byte, or a byte that encodes how many bytes
/// of the number follow.
fn length(rest: &mut &[u8]) -> Option<usize> {
    match *rest.split_off_first()? {
        small @ 0..=0x7f => Some(small.into()),
        count @ 0x8c..=0x8f => {
            let digits = rest.split_off(..usize::from(0x90 - count))?;
            Some(digits.iter().fold(0, |number, digit| number << 8 | usize::from(*digit)))
        }
        _ => None,
    }
}
