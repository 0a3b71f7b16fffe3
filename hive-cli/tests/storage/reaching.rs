//! Tests the ways to a store: a slow link, a mount table, and a NameNode that is named with no port.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};

use anyhow::Result;
use hive_reader::NewTable;
use integration::fixture::hold_ddl;
use integration::lab::link;

use crate::{STORES, cli, cli_with, hive, kept, refused, run, site_xml};

#[test]
fn a_slow_link_is_waited_for_and_a_silent_one_is_not() -> Result<()> {
    run("CREATE EXTERNAL TABLE distant (line string) LOCATION 's3a://lake/distant'");
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, "123456789\n".repeat(12_000))?;
    STORES.minio.put("lake/distant/0", file.path())?;
    let listen = || TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
    let (slow, silent) = (listen()?, listen()?);
    let [to_slow, to_silent] =
        [&slow, &silent].map(|it| format!("endpoint=http://{}", it.local_addr().unwrap()));
    // The file takes six seconds, which is three times the limit.
    link(slow, STORES.minio.port, Some(20_000));
    let options = ["--storage-option", "timeout=2s", "--storage-option", &to_slow];
    let (code, text) = cli(&[&["read", "distant", "--route", "direct"], &options[..]].concat());
    assert_eq!((code, text.lines().count()), (0, 12_001), "{text:.300}");
    let options = ["--storage-option", "timeout=100ms", "--storage-option", &to_silent];
    refused("distant", &options, "it was silent for 100ms");
    Ok(())
}

#[test]
fn viewfs_and_a_host_with_no_port_lead_to_the_files() -> Result<()> {
    let file = kept("tables/orc/day=2026-01-31/000000_0").display().to_string();
    // Hadoop takes 8020 for the port, so the link gets a loopback address of its own.
    let [_, _, high, low] = std::process::id().to_be_bytes();
    let host = Ipv4Addr::new(127, 80, high, low);
    link(TcpListener::bind((host, 8020))?, STORES.hdfs.port, None);
    let create = |table: &str, location: &str| {
        run(&format!("CREATE EXTERNAL TABLE {table} (id int) STORED AS orc LOCATION '{location}'"));
    };
    create("mounted", "viewfs://federation/data/t");
    create("portless", &format!("hdfs://{host}/mounted/t"));
    STORES.hdfs.shell(&["-put", &file, "/mounted/t/"])?;
    assert_eq!(cli(&["verify", "portless"]), (0, "equal: 4 rows\n".into()));

    refused("mounted", &[], "the viewfs mount table `federation` has no link");
    // Clusters keep the mount table in a file of its own, and seldom have a fallback link.
    let folder = tempfile::tempdir()?;
    let target = format!("hdfs://localhost:{}/mounted", STORES.hdfs.port);
    fs::write(folder.path().join("mounts.xml"), site_xml(&[(crate::MOUNT, &target)]))?;
    let include = "<include xmlns='http://www.w3.org/2001/XInclude' href='mounts.xml'/>";
    fs::write(
        folder.path().join("core-site.xml"),
        format!("<configuration>{include}</configuration>"),
    )?;
    let variables = [("HADOOP_CONF_DIR", folder.path().to_str().unwrap())];
    assert_eq!(cli_with(&variables, &["verify", "mounted"]), (0, "equal: 4 rows\n".into()));
    Ok(())
}

#[test]
fn a_hudi_table_on_hdfs_has_its_logs_merged() -> Result<()> {
    STORES.hdfs.shell(&["-put", kept("tables/hudi").to_str().unwrap(), "/hudi"])?;
    let table =
        NewTable::datasource("hudi_on_hdfs", "id int, name string", "hudi", "hdfs://lab/hudi");
    let turn = hold_ddl();
    hive().metastore()?.create_table(&table)?;
    drop(turn);
    let (code, text) = cli(&["read", "hudi_on_hdfs", "--route", "direct", "--columns", "id,name"]);
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort();
    assert_eq!((code, &*lines.join(" ")), (0, "1,n1 4,changed 5,n5 6,n6 7,n7 id,name"));
    Ok(())
}
