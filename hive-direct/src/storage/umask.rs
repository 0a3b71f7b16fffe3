//! The permissions of a new file in HDFS. Hadoop's client applies the umask, and `hdfs-native`
//! does not.

use std::path::Path;

use hdfs_native::acl::AclEntryScope;
use hdfs_native::{Client, HdfsError};

use super::hadoop_site::HadoopSite;
use super::hdfs;
use crate::error::Error;

const KEY: &str = "fs.permissions.umask-mode";
const DEFAULT: u32 = 0o022;
const READ_AND_WRITE: u32 = 0o666;

pub(super) fn configured(site: &HadoopSite) -> Result<u32, Error> {
    let text = site.get(KEY)?;
    if text.is_none() {
        site.check()?;
    }
    let invalid = || Error::storage(format!("{KEY} is not like 027 or u=rwx,g=rx,o="));
    text.map_or(Ok(DEFAULT), |text| parse(text.trim()).ok_or_else(invalid))
}

/// Under a directory's default ACL the umask does not count, as in POSIX.
pub(super) async fn for_new_file(client: &Client, path: &str, umask: u32) -> Result<u32, Error> {
    for directory in Path::new(path).ancestors().skip(1).filter_map(Path::to_str) {
        match client.get_acl_status(directory).await {
            Ok(acl) if acl.entries.iter().any(|it| matches!(it.scope, AclEntryScope::Default)) => {
                return Ok(READ_AND_WRITE);
            }
            Err(HdfsError::FileNotFound(_)) => {}
            Err(HdfsError::RPCError(class, _)) if class.ends_with(".FileNotFoundException") => {}
            // A NameNode that has ACLs turned off refuses the call.
            Ok(_) | Err(HdfsError::RPCError(..)) => break,
            Err(error) => return Err(hdfs::failed(error)),
        }
    }
    Ok(READ_AND_WRITE & !umask)
}

/// An octal umask names the permissions to remove, and a symbolic one those to keep.
fn parse(text: &str) -> Option<u32> {
    if let Ok(umask) = u32::from_str_radix(text, 8) {
        return (umask <= 0o777).then_some(umask);
    }
    let bits = |letters: &str, meanings: &[(char, u32)]| {
        let meaning = |letter| meanings.iter().find(|(known, _)| *known == letter);
        letters.chars().try_fold(0, |all, letter| Some(all | meaning(letter)?.1))
    };
    let mut kept = 0;
    for clause in text.split(',') {
        let (users, rights) = clause.trim().split_once('=')?;
        let users = if users.is_empty() { "a" } else { users };
        let users = bits(users, &[('u', 0o700), ('g', 0o070), ('o', 0o007), ('a', 0o777)])?;
        kept |= users & bits(rights, &[('r', 0o444), ('w', 0o222), ('x', 0o111)])?;
    }
    Some(0o777 & !kept)
}

#[test]
fn a_umask_is_octal_or_symbolic() {
    let parsed = ["077", "0022", "u=rwx,g=rx,o=", "ug=rwx", "1777", "rw", "${umask}"].map(parse);
    assert_eq!(parsed, [Some(0o077), Some(0o022), Some(0o027), Some(0o007), None, None, None]);
}
