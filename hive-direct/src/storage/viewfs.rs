//! Turns a `viewfs:` location into the one that it is mounted from.
//!
//! `hdfs-native` has its own mount table, but that needs a fallback link, reads no `xi:include`, and
//! takes only links to HDFS.

use super::hadoop_site::HadoopSite;
use super::location::split_location;
use crate::error::Error;

pub(super) fn resolve(site: &HadoopSite, authority: &str, path: &str) -> Result<String, Error> {
    site.check()?;
    let name = table_name(site, authority)?;
    let table = format!("fs.viewfs.mounttable.{name}.");
    let kinds = || site.keys().filter_map(|key| key.strip_prefix(&table));
    let links = || kinds().filter_map(|kind| kind.strip_prefix("link."));
    let path = path.trim_end_matches('/');
    if links().any(|link| below(link.trim_end_matches('/'), path).is_some_and(|it| !it.is_empty()))
    {
        return Err(Error::refused("the location has mount points of viewfs below it"));
    }
    let nearest = links().filter_map(|link| Some((link, below(path, link.trim_end_matches('/'))?)));
    let (key, rest) = match nearest.min_by_key(|(_, rest)| rest.len()) {
        Some((link, rest)) => (vec![format!("link.{link}")], rest),
        None => {
            let others = ["linkRegex.", "linkNfly.", "linkMerge."];
            if let Some(kind) = others.iter().find(|it| kinds().any(|kind| kind.starts_with(*it))) {
                let kind = kind.trim_end_matches('.');
                return Err(Error::refused(format!(
                    "viewfs mounts of the kind {kind} are not read"
                )));
            }
            (vec!["linkMergeSlash".into(), "linkFallback".into()], path)
        }
    };
    let keys: Vec<_> = key.iter().map(|key| format!("{table}{key}")).collect();
    match site.first(&keys)? {
        Some(target) if target.starts_with("viewfs:") => {
            Err(Error::refused("a viewfs mount point leads to viewfs again"))
        }
        Some(target) => Ok(format!("{}{rest}", target.trim_end_matches('/'))),
        None => Err(Error::storage(format!(
            "the viewfs mount table `{name}` has no link for the location; set HADOOP_CONF_DIR to \
             the cluster's configuration"
        ))),
    }
}

fn table_name(site: &HadoopSite, authority: &str) -> Result<String, Error> {
    let default_fs = site.get("fs.defaultFS")?.unwrap_or_default();
    let authority = match split_location(&default_fs) {
        Some(("viewfs", default, _)) if authority.is_empty() => default,
        _ => authority,
    };
    Ok(match authority {
        "" => site.get("fs.viewfs.mounttable.default.name.key")?.unwrap_or("default".into()),
        named => named.into(),
    })
}

/// What follows `folder` in `path`, if `path` is that folder or is inside it.
fn below<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[test]
fn the_nearest_link_wins_and_only_whole_names_match() {
    let site = HadoopSite::of(&[
        ("fs.viewfs.mounttable.a.link./data", "hdfs://one/d/"),
        ("fs.viewfs.mounttable.a.link./data/cold/", "s3a://cold"),
        ("fs.viewfs.mounttable.a.linkFallback", "hdfs://two"),
        ("fs.viewfs.mounttable.b.link./data", "hdfs://one/d"),
        ("fs.viewfs.mounttable.c.linkRegex.^/(.*)", "hdfs://one/$1"),
        ("fs.viewfs.mounttable.c.linkFallback", "hdfs://two"),
    ]);
    let resolved = |table, path| resolve(&site, table, path).unwrap_or_else(|it| it.to_string());
    assert_eq!(resolved("a", "/data/t/k=%2F"), "hdfs://one/d/t/k=%2F");
    assert_eq!(resolved("a", "/data/cold/t"), "s3a://cold/t");
    assert_eq!(resolved("a", "/database/t"), "hdfs://two/database/t");
    assert!(resolved("a", "/data").contains("mount points"));
    assert!(resolved("b", "/other").contains("`b` has no link"));
    assert!(resolved("c", "/other").contains("linkRegex"));
}
