//! Serves the shared test fixture to the Python tests. Each line of input is a JSON list such as
//! `["cell", "kerberos"]`, and is answered with one line of JSON. The servers stop when this
//! process ends.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::io::stdin;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail};
use hs2_proto::generated::TOpenSessionReq;
use integration::lab::{DISTRIBUTIONS, Hdfs, LDAP_PASSWORD, LDAP_USER, Lab, Minio, beeline};
use integration::proxy::{Action, Exchange, Proxy};
use integration::{every_type, fixture};
use serde_json::{Value, json};

fn main() -> Result<()> {
    let (mut proxies, mut hdfs) = (HashMap::new(), None);
    for line in stdin().lines() {
        let words: Vec<String> = serde_json::from_str(&line?)?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        match answer(&words, &mut proxies, &mut hdfs) {
            Ok(value) => println!("{}", json!({"value": value})),
            Err(error) => println!("{}", json!({"error": format!("{error:#}")})),
        }
    }
    Ok(())
}

fn answer(
    words: &[&str],
    proxies: &mut HashMap<String, Proxy>,
    hdfs: &mut Option<Hdfs>,
) -> Result<Value> {
    let lab = LazyCell::new(fixture::lab);
    let named = |port: &str| proxies.get(port).context("no such proxy");
    Ok(match *words {
        ["facts"] => json!({
            "folder": lab.server.folder,
            "metastore": format!("thrift://127.0.0.1:{}", lab.metastore_port),
            "ldap_user": LDAP_USER,
            "ldap_password": LDAP_PASSWORD,
        }),
        ["cell", profile] => {
            let cell = lab.cell(profile)?;
            json!({"url": cell.url, "environment": cell.environment})
        }
        ["ca_file"] => json!(lab.pki()?.path("ca.pem")),
        ["minio"] => {
            static MINIO: LazyLock<Result<Minio>> = LazyLock::new(Minio::start);
            let minio = MINIO.as_ref().map_err(|error| anyhow!("{error:#}"))?;
            json!({"port": minio.port, "key": Minio::KEY_ID, "secret": Minio::SECRET})
        }
        ["hdfs"] => {
            json!(format!("hdfs://localhost:{}", hdfs.insert(Hdfs::start(lab.jars())?).port))
        }
        // This returns the environment of a client that has a keytab but no ticket.
        ["secure_hdfs"] => {
            let (hdfs, kdc) = (hdfs.as_mut().context("no HDFS")?, lab.kdc()?);
            hdfs.secure(kdc)?;
            let mut environment: HashMap<_, _> = kdc.environment("worker").into_iter().collect();
            let files = [
                ("KRB5_CLIENT_KTNAME", kdc.folder.join("ana.keytab")),
                ("HADOOP_CONF_DIR", hdfs.client_folder(true)?),
            ];
            environment.extend(files.map(|(name, path)| (name.into(), path.display().to_string())));
            json!(environment)
        }
        ["beeline", home] => {
            let java = beeline(lab.jars(), home.as_ref())?;
            let words = std::iter::once(java.get_program()).chain(java.get_args());
            let environment: HashMap<_, _> = java
                .get_envs()
                .filter_map(|(name, value)| name.to_str().zip(value?.to_str()))
                .collect();
            let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
            json!({"command": words, "environment": environment})
        }
        // This starts a warehouse of its own, which is tuned for many small jobs.
        ["quick_hive", version, zone] => {
            let known =
                DISTRIBUTIONS.iter().find(|it| it.name == version).context("no such Hive")?;
            let lab = Box::leak(Box::new(Lab::start_transactional_in(known, &[], zone)?));
            json!({"port": lab.server.port, "folder": lab.server.folder})
        }
        // The call with this number, counted from the first `INSERT` into `table`, meets the fault.
        // After "any ", it is counted from the first call of all.
        ["write_proxy", port, table, fault, number] => {
            let (table, fault, number) =
                (format!("`{table}`"), fault.to_string(), number.parse::<usize>()?);
            let is_final = move |call: &Exchange| {
                call.statement().is_some_and(|sql| sql.contains("INSERT ") && sql.contains(&table))
            };
            let script = move |call: &Exchange, earlier: &[Exchange]| {
                let start = earlier.iter().chain([call]).position(&is_final);
                let start = if fault.starts_with("any ") { Some(0) } else { start };
                match fault.trim_start_matches("any ") {
                    _ if start.is_none_or(|start| start + number != earlier.len()) => {
                        Action::Forward
                    }
                    "cut" => Action::Cut,
                    "drop" => Action::DropReply,
                    "half" => Action::HalfReply,
                    "stall" => Action::Stall,
                    _ => Action::Forward,
                }
            };
            let proxy = Proxy::scripted(port.parse()?, script)?;
            json!(proxies.entry(proxy.port.to_string()).or_insert(proxy).port)
        }
        ["numbers"] => json!(fixture::numbers()),
        ["every_type", table] => {
            let cases: Vec<_> = every_type::CASES.iter().collect();
            json!(every_type::statements(table, "RCFILE", &cases))
        }
        ["slow_query", name, seconds] => json!(fixture::slow_query(name, seconds.parse()?)),
        ["heartbeat", name] => json!(fixture::heartbeat(name)),
        // The fault is injected after `fetches` fetches of a data statement's rows.
        ["proxy", transport, fault, fetches] => {
            let (fault, fetches) = (fault.to_string(), fetches.parse::<usize>()?);
            let script = move |call: &Exchange, earlier: &[Exchange]| {
                let is_due = call.rows_asked().is_some()
                    && earlier.iter().any(|call| call.data_statement().is_some())
                    && data_fetches(earlier).count() == fetches;
                match &*fault {
                    "cut" if is_due => Action::DropReply,
                    "stall" if is_due => Action::Stall,
                    _ => Action::Forward,
                }
            };
            let proxy = match transport {
                "http" => Proxy::over_http(&lab.server, script)?,
                _ => Proxy::scripted(lab.server.port, script)?,
            };
            json!(proxies.entry(proxy.port.to_string()).or_insert(proxy).port)
        }
        ["seen", port] => {
            let (proxy, calls) = (named(port)?, named(port)?.exchanges());
            let replies: Vec<_> = data_fetches(&calls).filter_map(Exchange::rows).collect();
            let sessions = calls.iter().filter(|call| call.request::<TOpenSessionReq>().is_some());
            json!({
                "statements": proxy.data_statements(),
                "calls": calls.len(),
                "sessions": sessions.count(),
                "closed": calls.iter().filter(|call| call.method == "CloseSession").count(),
                "fetches": data_fetches(&calls).count(),
                "rows": replies.iter().map(|rows| rows.rows()).sum::<usize>(),
                "bytes": replies.iter().map(|rows| rows.byte_size()).sum::<usize>(),
            })
        }
        ["leaks", port] => json!(named(port)?.leaks()?),
        _ => bail!("unknown request"),
    })
}

/// Returns the fetches of data statements' rows, leaving out those for settings and metadata.
fn data_fetches(calls: &[Exchange]) -> impl Iterator<Item = &Exchange> {
    let mut is_data = false;
    calls.iter().filter(move |call| {
        if call.statement().is_some() {
            is_data = call.data_statement().is_some();
        }
        is_data && call.rows_asked().is_some()
    })
}
